/// @file
/// @brief Command-line options.

#pragma once

#include "net/config.h"
#include "storage/config.h"

namespace tidewatch {

struct Options {
    NetConfig net;
    StorageConfig storage;
};

Options parse_options(int argc, char** argv);

}  // namespace tidewatch
