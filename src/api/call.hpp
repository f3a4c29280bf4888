#pragma once

// Every operation by its name, from JSON to JSON. docs/api.md lists their fields.
//
// An operation is src/api/NAME.cpp, a row in call.cpp, and cases in tests/api/cases.json, which
// every front end must answer alike. It also compiles to WebAssembly, without exceptions, so it
// returns a Result and checks each one that it gets.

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
