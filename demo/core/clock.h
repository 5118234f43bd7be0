/// @file
/// @brief Time stamps, to the second.

#pragma once

#include <chrono>

namespace tidewatch {

using Seconds = std::chrono::seconds;
using Timestamp = std::chrono::time_point<std::chrono::system_clock, Seconds>;

inline Timestamp now() {
    return std::chrono::time_point_cast<Seconds>(std::chrono::system_clock::now());
}

}  // namespace tidewatch
