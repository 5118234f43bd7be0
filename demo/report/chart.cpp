/// @file
/// @brief Draws levels around their mean in SVG.

#include "report/chart.h"

#include <sstream>

namespace tidewatch {

std::string draw_chart(const std::vector<Millimetres>& levels, const Theme& theme) {
    const double mean = mean_level(levels);
    std::ostringstream svg;
    svg << "<svg><polyline fill='none' stroke='" << theme.water << "' points='";
    int x = 0;
    for (const Millimetres level : levels) svg << x++ << ',' << 75 - (level - mean) / 50 << ' ';
    return svg.str() + "'/></svg>";
}

}  // namespace tidewatch
