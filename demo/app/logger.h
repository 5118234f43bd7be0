/// @file
/// @brief Ties the instruments to the journal.

#pragma once

#include "core/context.h"
#include "sensors/barometer.h"
#include "sensors/radar_gauge.h"
#include "storage/journal.h"

namespace tidewatch {

struct Logger {
    void sample(Context& context);

    Journal journal;
    RadarGauge radar;
    Barometer barometer;
};

}  // namespace tidewatch
