/// @file
/// @brief Summaries of a series of levels.

#pragma once

#include <numeric>
#include <vector>

#include "core/types.h"

namespace tidewatch {

inline double mean_level(const std::vector<Millimetres>& levels) {
    if (levels.empty()) return 0;
    return std::accumulate(levels.begin(), levels.end(), 0.0) / levels.size();
}

}  // namespace tidewatch
