/// @file
/// @brief Status server for the harbour network.

#pragma once

#include <future>

#include "net/config.h"
#include "net/connection.h"

namespace tidewatch {

struct Server {
    std::future<void> answer(Request request) const;

    NetConfig config;
    Router router;
};

}  // namespace tidewatch
