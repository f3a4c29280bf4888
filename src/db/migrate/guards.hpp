#pragma once

// Keeps the user's own triggers from firing for the backfill.

#include "db/migrate/migration.hpp"

namespace idmill::db::migrate {

struct Silencing {
  /// The triggers that would fire, for people.
  Strings triggers;
  /// Setting session_replication_role is allowed, and stops them all.
  bool by_role = false;

  bool needs_guards() const { return !triggers.empty() && !by_role; }
};

Silencing choose_silencing(Migration& migration);

/// Adds a WHEN condition that is false only in the backfill's transactions. The triggers carry all
/// that is needed to remove it, so one that the user changes meanwhile is never put back as it was.
void guard_triggers(Migration& migration);
void restore_triggers(Migration& migration);
bool has_guarded_triggers(Migration& migration);

}  // namespace idmill::db::migrate
