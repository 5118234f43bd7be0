/// @file
/// @brief State shared by every part of the logger.

#pragma once

#include "core/reading.h"
#include "core/station.h"
#include "report/dashboard.h"
#include "util/log.h"
#include "util/ring_buffer.h"

namespace tidewatch {

class Dashboard;

struct Context {
    void record(const Reading& reading);

    Station station;
    RingBuffer<Reading, 1440> recent;
    Dashboard* dashboard = nullptr;
};

}  // namespace tidewatch
