#pragma once

// The values of a column that may be a link, and whether a key has them.

#include <cstddef>
#include <optional>
#include <string_view>
#include <vector>

#include "db/schema/links.hpp"
#include "idmill/uuid.hpp"

namespace idmill::db::schema {

struct SeenValues {
  /// Distinct, and never NULL.
  std::vector<Value> values;
  /// Whether the column has no others.
  bool all = false;
};

/// Some hundreds of values, from the first rows and the last.
SeenValues sample_values(Connection& connection, const Column& column, Reading reading);

/// For a column of few values, such as the names of types.
SeenValues distinct_values(Connection& connection, const Column& column, Reading reading);

/// The 128 bits of 16 bytes, or of an id's text.
std::optional<Uuid> id_in(const Value& value);

/// Whether it is the start of a UUID's text, as a column that is too short keeps it.
bool is_cut_uuid(std::string_view text);

/// Whether the column's type could hold the key's values.
bool could_refer_to(const Column& column, const Column& key);

std::size_t count_found(Connection& connection, const Column& key,
                        const std::vector<Value>& values);

}  // namespace idmill::db::schema
