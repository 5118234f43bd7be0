/// @file
/// @brief The sampling loop's single step.

#include "core/scheduler.h"

#include <thread>

namespace tidewatch {

void Scheduler::tick(Context& context) const {
    const Timestamp next = now() + interval;
    for (const auto& job : jobs) job(context);
    std::this_thread::sleep_until(next);
}

}  // namespace tidewatch
