/// @file
/// @brief Linear correction of raw values.

#pragma once

#include <cmath>
#include <cstdint>

namespace tidewatch {

struct Calibration {
    std::int32_t apply(double raw) const { return std::lround(raw * gain + offset); }

    double gain = 1;
    double offset = 0;
};

}  // namespace tidewatch
