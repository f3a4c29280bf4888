#pragma once

// A migration in hand, and its steps. Each step can be run again from any point: a change and the
// state that records it commit together, and whatever commits alone is looked for before it is
// made.

#include <cstdint>
#include <functional>
#include <string>

#include "db/migrate/session.hpp"
#include "db/migrate/state.hpp"

namespace idmill::db::migrate {

struct Migration {
  Session& session;
  State state;

  /// Runs the statements under the locks, then stores the state, in one transaction.
  void commit(const Locks& locks, const std::function<Strings()>& statements);
  void save();

  /// Fails, saying what to run, unless the migration has come this far and is not rolling back.
  void require(Stage stage, Step step) const;
};

/// The stored migration of the table, or one at Stage::absent.
Migration open_migration(Session& session, const Table& parent);

/// What the user should do next, as a sentence or two.
std::string what_next(const State& state);

/// "1,234 rows".
std::string count_rows(std::int64_t count);

// Each returns what it did, in sentences.
Strings expand(Migration& migration);
Strings backfill(Migration& migration);
Strings verify(Migration& migration);
Strings switch_key(Migration& migration);
Strings rollback(Migration& migration);
Strings contract(Migration& migration);

/// Why `contract` would refuse today.
Strings contract_obstacles(Migration& migration);
/// What `contract` may break, but cannot prove that it will.
Strings contract_warnings(Migration& migration);

Report plan(Migration& migration);
Report status(Migration& migration);

}  // namespace idmill::db::migrate
