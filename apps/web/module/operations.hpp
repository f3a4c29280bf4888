#pragma once

// What the page asks for beside the operations of src/api: its lists of choices, and the figures
// that only it draws. page/protocol.ts has the shape of each request and reply.

#include <array>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "api/call.hpp"
#include "api/fields.hpp"
#include "api/json.hpp"
#include "idmill/names.hpp"
#include "idmill/result.hpp"

namespace idmill::web {

using api::Fields;
using api::Json;

Result<Json> answer_catalog(Fields& fields);
Result<Json> answer_generate(Fields& fields);
Result<Json> answer_identify(Fields& fields);
Result<Json> answer_fault(Fields& fields);
Result<Json> answer_day(Fields& fields);
Result<Json> answer_index(Fields& fields);
Result<Json> answer_odds_curve(Fields& fields);

/// The prefix keeps these apart from the operations of src/api, whose names are promised.
inline constexpr auto page_operations = std::to_array<api::Operation>({
    {"page/catalog", answer_catalog},
    {"page/generate", answer_generate},
    {"page/identify", answer_identify},
    {"page/fault", answer_fault},
    {"page/day", answer_day},
    {"page/index", answer_index},
    {"page/odds_curve", answer_odds_curve},
});

/// Fails with a message that has the page's own limits, and then gives `least`.
std::size_t whole_number(Fields& fields, const std::string& field, std::size_t least,
                         std::size_t most);

/// Empty when the request has no such name, such as "" for "any form".
template <class Enum>
std::optional<Enum> named_in(Fields& fields, std::string_view key) {
  return from_name<Enum>(fields.text(key).value_or(""));
}

}  // namespace idmill::web
