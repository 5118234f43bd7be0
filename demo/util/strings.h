/// @file
/// @brief Small string helpers.

#pragma once

#include <string_view>

namespace tidewatch {

inline bool starts_with(std::string_view text, std::string_view prefix) {
    return text.substr(0, prefix.size()) == prefix;
}

}  // namespace tidewatch
