/// @file
/// @brief Radar that measures the distance to the water.

#pragma once

#include "sensors/calibration.h"
#include "sensors/sensor.h"
#include "sensors/serial_port.h"

namespace tidewatch {

class RadarGauge : public Sensor {
public:
    bool sample(const Context& context, Reading& reading) override;

private:
    SerialPort port_{"/dev/ttyS0"};
    Calibration calibration_{1000, 0};
};

}  // namespace tidewatch
