#pragma once

// Turns the options and the schema into a state, and refuses what cannot be done safely.

#include "db/migrate/migration.hpp"

namespace idmill::db::migrate {

/// Describes a migration that has not started, and adds the links that the state lacks. It changes
/// nothing in the database, and fails with every reason that it finds.
void survey(Migration& migration);

/// Fails when an option that was given contradicts the stored state.
void require_same_options(Migration& migration, Step step);

/// Drops the links whose tables or columns were dropped since the last step.
void forget_dropped_links(Migration& migration);

/// Why the backfill could not update the rows of these tables.
Strings backfill_refusals(Session& session, const std::vector<Table>& tables);
/// Why the primary key could not move.
Strings key_refusals(Session& session, const State& state);

}  // namespace idmill::db::migrate
