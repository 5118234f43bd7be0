/// @file
/// @brief Takes, stores and shows one reading.

#include "app/logger.h"
#include "report/dashboard.h"

namespace tidewatch {

void Logger::sample(Context& context) {
    Reading reading{now()};
    if (!radar.sample(context, reading)) return;
    barometer.sample(context, reading);
    context.record(reading);
    journal.append(context);
    if (context.dashboard) context.dashboard->show(reading.level);
}

}  // namespace tidewatch
