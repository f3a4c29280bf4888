#pragma once

// To a snapshot that is older than a rewrite, the table is empty. Waiting for such snapshots is not
// enough: a query takes its own before it queues for the lock. So the rewrite leaves a guard that
// fails those queries with a serialization error, until the last such snapshot has gone.

#include "db/migrate/postgresql/draft.hpp"

namespace idmill::db::migrate::postgresql {

/// Adds the guard to the transaction that rewrites the tables, and makes that give way to a dump.
void guard_snapshots(const Draft& draft, Change& rewrite);
/// Whether a step that was interrupted has left it.
bool has_snapshot_guard(const Draft& draft);
/// Waits for the older snapshots, and drops it.
void drop_snapshot_guard(Draft& draft);

}  // namespace idmill::db::migrate::postgresql
