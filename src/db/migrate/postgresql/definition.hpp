#pragma once

// Edits the definitions that the server prints for indexes, constraints, triggers and views. It
// prints keywords in capitals, quotes every name that has one, and brackets every operation.

#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "db/migrate/state.hpp"

namespace idmill::db::migrate::postgresql {

/// What follows an index's table: "USING btree (a, b) WHERE …".
std::string index_shape(std::string_view definition);
std::string in_tablespace(std::string_view shape, const std::string& tablespace);

/// An index's shape, a key or a check, with twins for the columns that `twins` maps. Empty when
/// that would change its meaning: a UUID keeps a column's equality and nullness, but not its order,
/// arithmetic or text. A bigint keeps all.
std::optional<std::string> on_twins(std::string_view definition, const Words& twins, Target kind);

/// A default that casts its sequence's next value to `type`, without that cast. Others stay.
std::string without_narrowing(const std::string& value, const std::string& type);

/// The one of `former` that differs from `definition` in casts to bigint alone, or else
/// `definition`.
std::string as_it_was(const std::string& definition, const Strings& former);
/// The server compares two varchars as text, which for two uuids would pass their indexes by.
std::string without_text_casts(std::string_view definition, const Words& columns);

/// Whether a check says no more than that a column is not negative, as Django's unsigned fields do.
bool is_sign_check(std::string_view definition);

/// The definition for a key whose columns have become twins, with the same actions and timing.
std::string key_on_twins(const SavedKey& twin, const Words& twins);

/// A query that reads other relations in place of these.
std::string with_relations(std::string_view query, const std::map<TableName, std::string>& others);

/// A trigger's WHEN, with its columns named as in a check. Empty if it has none.
std::string trigger_condition(std::string_view trigger);
/// A trigger that also needs `condition`, which must be spelled as the server prints it.
std::string with_condition(std::string_view trigger, std::string_view condition);

}  // namespace idmill::db::migrate::postgresql
