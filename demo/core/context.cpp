/// @file
/// @brief Keeps recent readings and warns of flooding.

#include "core/context.h"

namespace tidewatch {

void Context::record(const Reading& reading) {
    recent.push(reading);
    if (reading.level > station.height_above_datum - 500) {
        log(Level::warning, "water is close to the gauge");
    }
}

}  // namespace tidewatch
