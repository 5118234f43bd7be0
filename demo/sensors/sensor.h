/// @file
/// @brief Interface of every instrument.

#pragma once

#include "core/context.h"
#include "core/reading.h"

namespace tidewatch {

class Sensor {
public:
    virtual ~Sensor() = default;
    virtual bool sample(const Context& context, Reading& reading) = 0;
};

}  // namespace tidewatch
