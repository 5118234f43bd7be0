/// @file
/// @brief One client of the status server.

#pragma once

#include <memory>

#include "net/router.h"
#include "net/socket.h"

namespace tidewatch {

class Router;

struct Connection {
    std::unique_ptr<Socket> socket;
    const Router* router = nullptr;
};

}  // namespace tidewatch
