/// @file
/// @brief Moves a journal into the archive.

#include "storage/archive.h"

#include <string>

#include "util/log.h"

namespace tidewatch {

void archive(const Journal& journal, Timestamp closed) {
    const std::string name = std::to_string(closed.time_since_epoch().count()) + ".log";
    std::filesystem::create_directories(journal.config.archive);
    std::filesystem::rename(journal.config.journal, journal.config.archive / name);
    log(Level::info, "archived " + name);
}

}  // namespace tidewatch
