/// @file
/// @brief Levelled messages on the console.

#pragma once

#include <string_view>

namespace tidewatch {

enum class Level { info, warning, error };

void log(Level level, std::string_view message);

}  // namespace tidewatch
