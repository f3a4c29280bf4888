#pragma once

#include <optional>

#include "api/fields.hpp"
#include "api/json.hpp"
#include "idmill/scan.hpp"

namespace idmill::api {

ScanOptions read_scan(Fields& fields);

Json scan_json(const ScanReport& scanned, std::optional<Storage> storage);

Result<Json> answer_scan(Fields& fields);

}  // namespace idmill::api
