#pragma once

// Statements for the triggers of migrate_triggers.sql.

#include <string>
#include <string_view>

#include "db/migrate/state.hpp"

namespace idmill::db::migrate {

/// The creation time of `row`, an alias or NEW, as a timestamptz.
std::string creation_time(const State& state, std::string_view row);
/// An expression for the id of `row`. Without a row, the id carries the present time.
std::string new_id(const State& state, std::string_view row = {});

/// Replaces the functions whose text depends on the state. This locks no table.
Strings trigger_functions(const State& state);

Strings create_mint_trigger(const State& state);
Strings create_link_triggers(const State& state, const Link& link);
Strings replace_relink_trigger(const State& state);
/// The map's table, and the trigger that adds rows written from now on.
Strings create_map(const State& state, const std::string& key_type);

/// Drops a function of `words_of`, such as "mint", and its triggers.
std::string drop_trigger_function(const State& state, const std::string& word);
Strings drop_link_triggers(const State& state, const Link& link);

}  // namespace idmill::db::migrate
