/// @file
/// @brief Refreshes the status page.

#include "report/dashboard.h"

namespace tidewatch {

void Dashboard::show(Millimetres level) {
    const std::lock_guard<std::mutex> lock(guard_);
    levels_.push_back(level);
    page_.slots["chart"] = draw_chart(levels_, page_.theme);
    page_.slots["tides"] = tide_table(levels_).text.str();
}

std::string Dashboard::render(const Request& request) {
    const std::lock_guard<std::mutex> lock(guard_);
    return page_.slots[request.path == "/tides" ? "tides" : "chart"];
}

}  // namespace tidewatch
