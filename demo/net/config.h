/// @file
/// @brief Addresses and time limits.

#pragma once

#include "core/clock.h"
#include "net/endpoint.h"

namespace tidewatch {

struct NetConfig {
    Endpoint listen{"localhost", 8080};
    Endpoint harbour_office{"office.example", 7400};
    Seconds timeout{10};
};

}  // namespace tidewatch
