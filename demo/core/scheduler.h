/// @file
/// @brief Runs jobs at a fixed interval.

#pragma once

#include <functional>
#include <vector>

#include "core/clock.h"
#include "core/context.h"

namespace tidewatch {

struct Scheduler {
    void tick(Context& context) const;

    Seconds interval{60};
    std::vector<std::function<void(Context&)>> jobs;
};

}  // namespace tidewatch
