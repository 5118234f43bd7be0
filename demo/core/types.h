/// @file
/// @brief Units shared by the whole logger.

#pragma once

#include <cstdint>

namespace tidewatch {

using Millimetres = std::int32_t;
using Pascals = std::int32_t;
using StationId = std::uint16_t;

}  // namespace tidewatch
