/// @file
/// @brief One measurement of water level and air pressure.

#pragma once

#include "core/clock.h"
#include "core/types.h"

namespace tidewatch {

struct Reading {
    Timestamp taken;
    Millimetres level = 0;
    Pascals pressure = 0;
};

}  // namespace tidewatch
