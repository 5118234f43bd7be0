/// @file
/// @brief Live status page of the station.

#pragma once

#include <mutex>

#include "net/request.h"
#include "net/server.h"
#include "report/chart.h"
#include "report/page.h"
#include "report/tide_table.h"

namespace tidewatch {

class Dashboard {
public:
    void show(Millimetres level);
    std::string render(const Request& request);

private:
    std::mutex guard_;
    std::vector<Millimetres> levels_;
    Page page_;
    Server server_;
};

}  // namespace tidewatch
