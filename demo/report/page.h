/// @file
/// @brief A page with named slots.

#pragma once

#include <map>
#include <string>

#include "report/theme.h"

namespace tidewatch {

struct Page {
    Theme theme;
    std::map<std::string, std::string> slots;
};

}  // namespace tidewatch
