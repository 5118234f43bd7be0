/// @file
/// @brief Turns radar range into height above chart datum.

#include "sensors/radar_gauge.h"

namespace tidewatch {

bool RadarGauge::sample(const Context& context, Reading& reading) {
    const auto answer = port_.read_number();
    const double* range = std::get_if<double>(&answer);
    if (range) reading.level = context.station.height_above_datum - calibration_.apply(*range);
    return range != nullptr;
}

}  // namespace tidewatch
