/// @file
/// @brief Parses the command line.

#include "app/options.h"
#include "util/strings.h"

namespace tidewatch {

Options parse_options(int argc, char** argv) {
    Options options;
    for (int i = 1; i < argc; ++i) {
        if (starts_with(argv[i], "--journal=")) options.storage.journal = argv[i] + 10;
        if (starts_with(argv[i], "--office=")) options.net.harbour_office.host = argv[i] + 9;
    }
    return options;
}

}  // namespace tidewatch
