/// @file
/// @brief Serial input through the device file.

#include "sensors/serial_port.h"

#include <fstream>

namespace tidewatch {

Result<double> SerialPort::read_number() const {
    std::ifstream line(device);
    double value = 0;
    if (line >> value) return value;
    return Failure{"no answer from " + device};
}

}  // namespace tidewatch
