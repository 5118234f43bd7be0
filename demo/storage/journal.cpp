/// @file
/// @brief Writes one line for each reading.

#include "storage/journal.h"

#include <fstream>

namespace tidewatch {

void Journal::append(const Context& context) const {
    const Record record{context.station.id, context.recent.newest()};
    std::ofstream out(config.journal, std::ios::app);
    out << record.station << ' ' << record.reading.taken.time_since_epoch().count() << ' '
        << record.reading.level << ' ' << record.reading.pressure << ' ' << record.check() << '\n';
}

}  // namespace tidewatch
