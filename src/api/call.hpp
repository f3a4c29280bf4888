#pragma once

// Every operation by its name, from JSON to JSON. docs/api.md lists their fields.

#include <string>
#include <string_view>

#include "api/fields.hpp"
#include "api/json.hpp"
#include "idmill/result.hpp"

namespace idmill::api {

/// Reads its request from the fields, and gives the JSON that its command prints with --json.
struct Operation {
  std::string_view name;
  Result<Json> (*answer)(Fields&);
};

struct Reply {
  Errc code = Errc::ok;
  /// Unless the code is `ok`: {"error", "code", "reason", "offset", "field"}.
  std::string json;
};

Reply call(std::string_view operation, std::string_view request);

/// The same for an operation that a front end has for itself.
Reply call(const Operation& operation, std::string_view request);

Reply failure_reply(const Failure& failure, std::string_view field = {});

}  // namespace idmill::api
