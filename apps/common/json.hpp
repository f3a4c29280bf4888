#pragma once

#include "api/json.hpp"
#include "common/output.hpp"

namespace idmill::app {

using api::Json;

inline void write_json(const Json& value) { write_line(api::json_line(value)); }

}  // namespace idmill::app
