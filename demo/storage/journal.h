/// @file
/// @brief Append-only file of today's readings.

#pragma once

#include "core/context.h"
#include "storage/config.h"
#include "storage/record.h"

namespace tidewatch {

struct Journal {
    void append(const Context& context) const;

    StorageConfig config;
};

}  // namespace tidewatch
