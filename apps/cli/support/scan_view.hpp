#pragma once

#include <optional>

#include "idmill/scan.hpp"

namespace idmill::app {

void write_scan(const ScanReport& scanned, std::optional<Storage> storage);

}  // namespace idmill::app
