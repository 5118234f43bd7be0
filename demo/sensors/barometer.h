/// @file
/// @brief Air pressure, for telling surge from tide.

#pragma once

#include "sensors/calibration.h"
#include "sensors/sensor.h"
#include "sensors/serial_port.h"

namespace tidewatch {

class Barometer : public Sensor {
public:
    bool sample(const Context& context, Reading& reading) override;

private:
    SerialPort port_{"/dev/ttyS1"};
    Calibration calibration_{100, 0};
};

}  // namespace tidewatch
