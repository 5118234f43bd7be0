/// @file
/// @brief A value, or the reason there is none.

#pragma once

#include <string>
#include <variant>

namespace tidewatch {

struct Failure {
    std::string reason;
};

template <typename T>
using Result = std::variant<T, Failure>;

}  // namespace tidewatch
