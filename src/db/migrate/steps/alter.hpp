#pragma once

// Runs the user's DDL during a migration, in one transaction with the views that it would break.

#include "db/migrate/run/executor.hpp"
#include "db/migrate/steps/engine.hpp"
#include "db/migrate/steps/selection.hpp"

namespace idmill::db::migrate {

/// Returns what it did, in sentences. It throws only if it has changed nothing, or refuses with
/// Code::unknown_outcome: so the caller may try again after a lost connection.
Strings alter_schema(const Driver& driver, Executor& executor, Selection& selection,
                     const Options& options, const Listener& listener);

}  // namespace idmill::db::migrate
