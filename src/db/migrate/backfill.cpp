#include <algorithm>

#include "db/migrate/filler.hpp"
#include "db/migrate/guards.hpp"
#include "db/migrate/key.hpp"
#include "db/migrate/migration.hpp"
#include "db/migrate/object_names.hpp"
#include "db/migrate/online.hpp"
#include "db/migrate/survey.hpp"
#include "db/migrate/triggers.hpp"

namespace idmill::db::migrate {
namespace {

/// Returns the settings of each batch.
std::string silence_triggers(Migration& migration) {
  State& state = migration.state;
  const Silencing silencing = choose_silencing(migration);
  if (silencing.needs_guards()) {
    state.guard_triggers = state.guard_triggers || migration.session.options().guard_triggers;
    if (!state.guard_triggers && !migration.session.rehearsing()) {
      refuse(
          "these triggers would fire for every row filled, and session_replication_role is not "
          "granted or does not stop them. Give --guard-triggers, and they will skip the backfill's "
          "updates, fire as usual for all others, and be restored afterwards",
          silencing.triggers);
    }
    migration.save();
    guard_triggers(migration);
  }
  return statement("batch_settings", {{"tag", literal(migration_tag(state))}}) +
         (silencing.by_role ? ";\nSET LOCAL session_replication_role = replica" : "");
}

bool id_is_unique(Migration& migration) {
  const State& state = migration.state;
  return migration.session.read_value("column_is_unique", {state.parent.sql(), state.id}).boolean();
}

Words parent_fill(Migration& migration) {
  const State& state = migration.state;
  const std::string unfilled = "c." + quote(state.id) + " IS NULL";
  return {{"assignments", quote(state.id) + " = " + new_id(state, "c")},
          {"unfilled", unfilled},
          {"unfilled_row", unfilled},
          // Setting a unique column takes the stronger lock anyway, and must not wait for it.
          {"row_lock", id_is_unique(migration) ? "UPDATE" : "NO KEY UPDATE"}};
}

/// All of a table's twins are filled at once, so that each row is written once.
Words child_fill(const State& state, const Table& table) {
  Strings assignments;
  Strings unfilled;
  Strings unfilled_row;
  for (const Link& link : state.links) {
    if (link.table == table) {
      const Words words = words_of(state, link);
      assignments.push_back(fill("{twin} = {right_twin}", words));
      unfilled.push_back(statement("twin_unfilled", words));
      unfilled_row.push_back(fill("c.{twin} IS DISTINCT FROM {right_twin}", words));
    }
  }
  return {{"assignments", join(assignments, ", ")},
          {"unfilled", join(unfilled, " OR ")},
          {"unfilled_row", join(unfilled_row, " OR ")},
          {"row_lock", "NO KEY UPDATE"}};
}

/// A transaction that saw a parent unfilled may still commit a child without a twin.
void wait_out_older_transactions(Session& session) {
  if (session.rehearsing()) {
    session.describe("-- Waits until the transactions that are open now have ended.");
    return;
  }
  Rows older = session.read("open_transactions", {"true"});
  Wait wait(session.listener(), session.options().patience);
  while (!older.empty()) {
    wait.pause(Seconds(0.02), [&] { return "an older transaction: " + older[0][1].text(); });
    const Strings open = session.read_list("open_transactions", {"false"});
    std::erase_if(older,
                  [&](const Row& row) { return std::ranges::count(open, row[0].text()) == 0; });
  }
}

void analyze(Session& session, const Table& table, const Strings& columns) {
  Strings list;
  std::ranges::transform(columns, std::back_inserter(list),
                         [](const std::string& column) { return quote(column); });
  session.run("ANALYZE " + table.sql() + " (" + join(list, ", ") + ")");
}

void index_twin(Session& session, const Link& link) {
  Index whole = twin_index(link.table, link);
  if (session.read_value("index_is_valid", {link.table.sql(), whole.name}).boolean()) {
    return;
  }
  for (const Table& leaf : leaves_of(session, link.table)) {
    build_index(session, twin_index(leaf, link));
  }
  whole.partitioned = facts_of(session, link.table).partitioned;
  if (whole.partitioned) {
    session.change({{link.table}, "SHARE"}, [&] { return create_partitioned_index(whole); });
  }
}

Strings fill_tables(Migration& migration, const std::string& settings) {
  Session& session = migration.session;
  const State& state = migration.state;
  Filler filler(session, settings);
  Strings done{"Filled " + count_rows(filler.fill_table(state.parent, parent_fill(migration))) +
               " of " + state.parent.shown(state.id) + "."};
  analyze(session, state.parent, {state.id});
  if (!state.links.empty()) {
    wait_out_older_transactions(session);
  }
  for (const Table& table : state.tables()) {
    const Words words = child_fill(state, table);
    if (words.at("assignments").empty()) {
      continue;
    }
    std::int64_t rows = 0;
    for (const Table& leaf : leaves_of(session, table)) {
      rows += filler.fill_table(leaf, words);
    }
    analyze(session, table, state.uuids_in(table));
    done.push_back("Filled the twins of " + count_rows(rows) + " of " + table.shown() + ".");
  }
  return done;
}

}  // namespace

Strings backfill(Migration& migration) {
  Session& session = migration.session;
  State& state = migration.state;
  migration.require(Stage::expanded, Step::backfill);
  if (state.stage == Stage::contracted) {
    return {"Nothing to fill: the integers are gone."};
  }
  if (!session.rehearsing()) {
    refuse_if_any("cannot backfill", backfill_refusals(session, state.tables()));
  }
  Strings done = fill_tables(migration, silence_triggers(migration));
  restore_triggers(migration);

  if (!id_is_unique(migration)) {
    build_index(session, key_index(migration, state.id));
  }
  for (const Link& link : state.links) {
    index_twin(session, link);
  }
  state.stage = std::max(state.stage, Stage::backfilled);
  migration.save();
  return done;
}

}  // namespace idmill::db::migrate
