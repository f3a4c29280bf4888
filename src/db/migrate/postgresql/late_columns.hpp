#pragma once

// A column that is added during a migration stands behind the twins. An INSERT without a column
// list would give its value to a twin, so such a table gets a trigger that fails that INSERT.

#include "db/migrate/postgresql/draft.hpp"

namespace idmill::db::migrate::postgresql {

/// Gives each table the trigger that its columns now need, or none.
void guard_late_columns(Draft& draft);
/// A sentence for each table that needs the trigger, and lacks it.
Strings unguarded_late_columns(const Draft& draft);

/// For the transaction that drops the twins at `contract`.
std::string drop_late_column_guard(const Migration& migration);
/// For `rollback`, once the twins are gone.
void unguard_late_columns(Draft& draft);

}  // namespace idmill::db::migrate::postgresql
