#pragma once

#include <string>
#include <string_view>

#include "common/json.hpp"
#include "common/output.hpp"

namespace idmill::app {

/// The JSON text of a failure, indented, with no password in any of its strings.
inline std::string json_without_passwords(std::string_view text) {
  const auto hide = [](int /*depth*/, Json::parse_event_t event, Json& value) {
    if (event == Json::parse_event_t::value && value.is_string()) {
      value = without_passwords(value.get_ref<const std::string&>());
    }
    return true;
  };
  return Json::parse(text, hide).dump(2, ' ', false, Json::error_handler_t::replace);
}

}  // namespace idmill::app
