/// @file
/// @brief Reads the barometer.

#include "sensors/barometer.h"
#include "util/log.h"

namespace tidewatch {

bool Barometer::sample(const Context&, Reading& reading) {
    const auto answer = port_.read_number();
    if (const auto* failure = std::get_if<Failure>(&answer)) {
        log(Level::warning, failure->reason);
        return false;
    }
    reading.pressure = calibration_.apply(std::get<double>(answer));
    return true;
}

}  // namespace tidewatch
