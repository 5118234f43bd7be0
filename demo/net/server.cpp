/// @file
/// @brief Answers requests in the background.

#include "net/server.h"
#include "util/log.h"

namespace tidewatch {

std::future<void> Server::answer(Request request) const {
    return std::async(std::launch::async, [this, request] {
        const auto error = request.origin->socket->send(router.dispatch(request));
        if (error) log(Level::warning, error.message());
    });
}

}  // namespace tidewatch
