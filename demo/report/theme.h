/// @file
/// @brief Colours of the reports.

#pragma once

#include <string>

namespace tidewatch {

struct Theme {
    std::string water = "steelblue";
    std::string warning = "darkorange";
};

}  // namespace tidewatch
