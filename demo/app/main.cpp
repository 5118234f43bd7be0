/// @file
/// @brief Entry point of the tide-gauge logger.

#include <csignal>
#include <cstdlib>

#include "app/logger.h"
#include "app/options.h"
#include "core/scheduler.h"
#include "net/uplink.h"
#include "report/dashboard.h"
#include "storage/archive.h"

static volatile std::sig_atomic_t stopping = 0;

int main(int argc, char** argv) {
    using namespace tidewatch;
    Dashboard dashboard;
    Context context;
    context.dashboard = &dashboard;
    Logger logger;
    logger.journal.config = parse_options(argc, argv).storage;
    Scheduler scheduler;
    scheduler.jobs.push_back([&](Context& shared) { logger.sample(shared); });
    std::signal(SIGTERM, [](int) { stopping = 1; });
    while (!stopping) scheduler.tick(context);
    archive(logger.journal, now());
    return EXIT_SUCCESS;
}
