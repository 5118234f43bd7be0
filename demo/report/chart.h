/// @file
/// @brief The tide curve as a drawing.

#pragma once

#include <string>
#include <vector>

#include "report/statistics.h"
#include "report/theme.h"

namespace tidewatch {

std::string draw_chart(const std::vector<Millimetres>& levels, const Theme& theme);

}  // namespace tidewatch
