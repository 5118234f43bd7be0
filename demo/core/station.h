/// @file
/// @brief Where the gauge stands.

#pragma once

#include <string>

#include "core/types.h"

namespace tidewatch {

struct Station {
    StationId id = 1;
    std::string harbour = "North Quay";
    Millimetres height_above_datum = 8200;
};

}  // namespace tidewatch
