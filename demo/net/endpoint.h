/// @file
/// @brief A host and a port.

#pragma once

#include <cstdint>
#include <string>

namespace tidewatch {

struct Endpoint {
    std::string host;
    std::uint16_t port = 0;
};

}  // namespace tidewatch
