/// @file
/// @brief A parsed HTTP request.

#pragma once

#include <string>
#include <unordered_map>

#include "net/connection.h"

namespace tidewatch {

struct Connection;

struct Request {
    std::string path;
    std::unordered_map<std::string, std::string> headers;
    Connection* origin = nullptr;
};

}  // namespace tidewatch
