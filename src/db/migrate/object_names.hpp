#pragma once

// The names of what a migration makes. They are part of the stored format: a later release finds
// these objects by them.

#include <string>
#include <string_view>

#include "db/migrate/state.hpp"

namespace idmill::db::migrate {

/// order_id gives order_uid, "orderId" gives "orderUid", and buyer gives buyer_uid.
std::string twin_name(std::string_view column, std::string_view key, std::string_view id);

Table state_table(const Table& parent);
Table map_table(const State& state);

/// Tells this migration from others in the same database.
std::string migration_tag(const State& state);
/// For an index or check that a step drops or renames before it ends. `what` tells them apart.
std::string scratch_name(const State& state, const Table& table, std::string_view what);
std::string scratch_prefix(const State& state);

std::string uuid_index_name(const Table& table, std::string_view column);
std::string uuid_key_name(const State& state);
std::string uuid_foreign_key_name(const Link& link);

/// The triggers, on the parent and on each link's table, that stay from `expand` on.
Strings parent_triggers(const State& state);
Strings link_triggers(const Link& link);
std::string map_trigger(const State& state);

/// The tables, columns, functions and triggers, quoted, as the .sql files call them.
Words words_of(const State& state);
Words words_of(const State& state, const Link& link);

}  // namespace idmill::db::migrate
