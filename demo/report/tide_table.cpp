/// @file
/// @brief Finds the extremes of a day.

#include "report/tide_table.h"

#include <algorithm>

namespace tidewatch {

Table tide_table(const std::vector<Millimetres>& levels) {
    Table table;
    if (levels.empty()) return table;
    const auto [low, high] = std::minmax_element(levels.begin(), levels.end());
    table.row("High water", *high);
    table.row("Low water", *low);
    return table;
}

}  // namespace tidewatch
