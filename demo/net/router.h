/// @file
/// @brief Chooses the handler for a request.

#pragma once

#include <functional>
#include <regex>
#include <string>
#include <vector>

#include "net/request.h"

namespace tidewatch {

struct Request;

class Router {
public:
    using Handler = std::function<std::string(const Request&)>;

    void add(const std::string& pattern, Handler handler);
    std::string dispatch(const Request& request) const;

private:
    std::vector<std::pair<std::regex, Handler>> routes_;
};

}  // namespace tidewatch
