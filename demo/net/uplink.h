/// @file
/// @brief Sends readings to the harbour office.

#pragma once

#include "core/context.h"
#include "net/config.h"
#include "net/socket.h"

namespace tidewatch {

bool upload(const Context& context, const NetConfig& config, Socket& socket);

}  // namespace tidewatch
