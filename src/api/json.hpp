#pragma once

#include <nlohmann/json.hpp>
#include <optional>
#include <string>
#include <type_traits>

#include "idmill/names.hpp"

namespace idmill::api {

using Json = nlohmann::ordered_json;

/// The value, an enumerator's name, or null.
template <class T>
Json or_null(const std::optional<T>& value) {
  if constexpr (std::is_enum_v<T>) {
    return value ? Json(name_of(*value)) : Json();
  } else {
    return value ? Json(*value) : Json();
  }
}

/// One line of ASCII, so that no text in it can act on a terminal.
inline std::string json_line(const Json& value) {
  return value.dump(-1, ' ', true, Json::error_handler_t::replace);
}

}  // namespace idmill::api
