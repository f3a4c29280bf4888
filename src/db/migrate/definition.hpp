#pragma once

// Edits the definitions that the server prints for indexes, constraints and triggers. It prints
// keywords in capitals, quotes every name that has one, and brackets every operation.

#include <optional>
#include <string>
#include <string_view>

#include "db/migrate/sql_text.hpp"

namespace idmill::db::migrate {

/// What follows an index's table: "USING btree (a, b) WHERE …".
std::string index_shape(std::string_view definition);

/// An index's shape, a key or a check, with UUID columns for the integer ones that `twins` maps.
/// Empty when that would change its meaning: a UUID keeps an integer's equality and nullness, but
/// not its order, arithmetic or text.
std::optional<std::string> on_twins(std::string_view definition, const Words& twins);

/// A single-column foreign key with the same actions and timing, between other columns.
std::string foreign_key_between(std::string_view definition, std::string_view column,
                                const Table& parent, std::string_view parent_column);

/// A constraint's definition without its final NOT VALID.
std::string without_not_valid(std::string definition);

/// A trigger that also needs `condition`, which must be spelled as the server prints it.
std::string with_condition(std::string_view trigger, std::string_view condition);
/// Undoes `with_condition`. Empty when the trigger has no such condition.
std::optional<std::string> without_condition(std::string trigger, const std::string& condition);

}  // namespace idmill::db::migrate
