/// @file
/// @brief A byte stream to a peer.

#pragma once

#include <string_view>
#include <system_error>

#include "net/endpoint.h"

namespace tidewatch {

class Socket {
public:
    virtual ~Socket() = default;
    virtual std::error_code connect(const Endpoint& peer) = 0;
    virtual std::error_code send(std::string_view bytes) = 0;
};

}  // namespace tidewatch
