/// @file
/// @brief Matches paths against the routes in order.

#include "net/router.h"

#include <utility>

namespace tidewatch {

void Router::add(const std::string& pattern, Handler handler) {
    routes_.emplace_back(std::regex(pattern), std::move(handler));
}

std::string Router::dispatch(const Request& request) const {
    for (const auto& [pattern, handler] : routes_) {
        if (std::regex_match(request.path, pattern)) return handler(request);
    }
    return "not found";
}

}  // namespace tidewatch
