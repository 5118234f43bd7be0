/// @file
/// @brief Reads numbers from a serial line.

#pragma once

#include <string>

#include "util/result.h"

namespace tidewatch {

struct SerialPort {
    Result<double> read_number() const;

    std::string device;
};

}  // namespace tidewatch
