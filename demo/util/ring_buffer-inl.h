/// @file
/// @brief Template definitions for the ring buffer.

#pragma once

#include <cassert>

#include "util/ring_buffer.h"

namespace tidewatch {

template <typename T, std::size_t N>
void RingBuffer<T, N>::push(const T& item) {
    items_[pushed_++ % N] = item;
}

template <typename T, std::size_t N>
const T& RingBuffer<T, N>::newest() const {
    assert(!empty());
    return items_[(pushed_ - 1) % N];
}

}  // namespace tidewatch
