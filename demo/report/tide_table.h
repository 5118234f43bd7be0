/// @file
/// @brief High and low water.

#pragma once

#include <vector>

#include "core/types.h"
#include "report/table.h"

namespace tidewatch {

Table tide_table(const std::vector<Millimetres>& levels);

}  // namespace tidewatch
