#pragma once

#include <nlohmann/json.hpp>

#include "common/output.hpp"

namespace idmill::app {

using Json = nlohmann::ordered_json;

/// Writes one line of ASCII, so that no text in it can act on a terminal.
inline void write_json(const Json& value) {
  write_line(value.dump(-1, ' ', true, Json::error_handler_t::replace));
}

}  // namespace idmill::app
