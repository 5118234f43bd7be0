/// @file
/// @brief Fixed-size buffer that overwrites its oldest item.

#pragma once

#include <array>
#include <cstddef>

namespace tidewatch {

template <typename T, std::size_t N>
class RingBuffer {
public:
    void push(const T& item);
    const T& newest() const;
    bool empty() const { return pushed_ == 0; }

private:
    std::array<T, N> items_{};
    std::size_t pushed_ = 0;
};

}  // namespace tidewatch

#include "util/ring_buffer-inl.h"
