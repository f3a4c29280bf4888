#pragma once

#include "api/tables/scan.hpp"

namespace idmill::app {

void write_scan(const api::ScanResult& result);

}  // namespace idmill::app
