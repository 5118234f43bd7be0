/// @file
/// @brief A reading as it is stored.

#pragma once

#include "core/reading.h"
#include "util/checksum.h"

namespace tidewatch {

struct Record {
    StationId station;
    Reading reading;

    unsigned check() const { return checksum(&reading, sizeof reading); }
};

}  // namespace tidewatch
