/// @file
/// @brief Long-term home of finished journals.

#pragma once

#include "core/clock.h"
#include "storage/journal.h"

namespace tidewatch {

void archive(const Journal& journal, Timestamp closed);

}  // namespace tidewatch
