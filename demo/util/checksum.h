/// @file
/// @brief Checksum that guards stored records.

#pragma once

#include <cstddef>
#include <cstdint>

namespace tidewatch {

inline std::uint8_t checksum(const void* data, std::size_t size) {
    std::uint8_t sum = 0;
    for (std::size_t i = 0; i < size; ++i) sum ^= static_cast<const std::uint8_t*>(data)[i];
    return sum;
}

}  // namespace tidewatch
