/// @file
/// @brief Where readings are kept.

#pragma once

#include <filesystem>

namespace tidewatch {

struct StorageConfig {
    std::filesystem::path journal = "readings.log";
    std::filesystem::path archive = "archive";
};

}  // namespace tidewatch
