/// @file
/// @brief The uplink's line protocol.

#include "net/uplink.h"

#include <string>

namespace tidewatch {

bool upload(const Context& context, const NetConfig& config, Socket& socket) {
    if (context.recent.empty() || socket.connect(config.harbour_office)) return false;
    const std::string level = std::to_string(context.recent.newest().level);
    return !socket.send(std::to_string(context.station.id) + ' ' + level + '\n');
}

}  // namespace tidewatch
