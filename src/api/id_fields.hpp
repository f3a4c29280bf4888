#pragma once

// Fields and results that several operations share.

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "api/fields.hpp"
#include "api/json.hpp"
#include "idmill/alphabet.hpp"
#include "idmill/any_id.hpp"
#include "idmill/form.hpp"

namespace idmill::api {

/// The field `input`, without the spaces and quotes around it.
std::string_view read_id_text(Fields& fields);

/// `from` and `lenient`.
DecodeOptions read_decoding(Fields& fields);

/// `kind`, `flavor` and `epoch`. Either of the last two alone means a Snowflake.
std::optional<KindSpec> read_kind(Fields& fields, std::span<const std::string_view> kinds);

/// `length`, `alphabet` and `prefix`.
std::optional<std::size_t> read_length(Fields& fields);
Alphabet read_alphabet(Fields& fields);
std::optional<std::string> read_prefix(Fields& fields);

/// `prefix` is a valid TypeID prefix, and counts for that form only.
std::string spell_id(const Uuid& id, Form form, std::string_view prefix);

/// The result of an operation that turns one id into another.
Result<Json> output_json(std::string_view input, const Result<std::string>& output);

/// The result of an operation that lists ids.
Json ids_json(const std::vector<std::string>& ids);

}  // namespace idmill::api
