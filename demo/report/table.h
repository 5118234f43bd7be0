/// @file
/// @brief Text in aligned columns.

#pragma once

#include <iomanip>
#include <sstream>
#include <string>

#include "report/theme.h"

namespace tidewatch {

struct Table {
    void row(const std::string& label, int value) {
        text << std::setw(12) << label << std::setw(8) << value << '\n';
    }

    Theme theme;
    std::ostringstream text;
};

}  // namespace tidewatch
