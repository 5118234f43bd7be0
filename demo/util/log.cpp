/// @file
/// @brief Writes log lines one thread at a time.

#include "util/log.h"

#include <iostream>
#include <mutex>

namespace tidewatch {

void log(Level level, std::string_view message) {
    static std::mutex guard;
    const std::lock_guard<std::mutex> lock(guard);
    (level == Level::info ? std::cout : std::cerr) << message << '\n';
}

}  // namespace tidewatch
