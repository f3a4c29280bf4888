#include <algorithm>
#include <limits>

#include "db/migrate/filler.hpp"
#include "db/migrate/guards.hpp"
#include "db/migrate/migration.hpp"
#include "db/migrate/object_names.hpp"
#include "db/migrate/online.hpp"
#include "db/migrate/rebuild.hpp"
#include "db/migrate/triggers.hpp"

namespace idmill::db::migrate {
namespace {

constexpr const char* cannot_contract =
    "cannot contract while these depend on the integers; drop them, or remake them on the UUIDs";

/// The trigger records what is written from now on, and the batches copy what is there.
void save_map(Migration& migration) {
  Session& session = migration.session;
  State& state = migration.state;
  if (!state.map_made) {
    state.map_made = true;
    state.stage = Stage::contracting;
    const std::string type = column_of(session, state.parent, state.key).type;
    migration.commit({{state.parent}, "SHARE ROW EXCLUSIVE"},
                     [&] { return create_map(state, type); });
  }
  Throttle throttle(session.options());
  // A batch starts with the last row of the one before.
  const std::int64_t size = throttle.batch_size() + 1;
  const Words words = words_of(state) + Words{{"batch_size", std::to_string(size)}};
  const std::string sql = statement("copy_map", words);
  if (session.rehearsing()) {
    session.describe("-- For each batch of keys:\n" + sql + ";");
    return;
  }
  const auto total = static_cast<double>(facts_of(session, state.parent).estimated_rows);
  double copied = 0;
  for (std::int64_t first = std::numeric_limits<std::int64_t>::min();;) {
    const Row batch = session.connection().query(sql, {first}).at(0);
    if (batch[0].integer() < size) {
      return;
    }
    first = batch[1].integer();
    copied += static_cast<double>(size - 1);
    session.listener().progress(map_table(state).shown(), copied / std::max(total, copied));
    throttle.pace(size - 1);
  }
}

/// An integer with no twin, such as an orphan, could arrive after the verification and be lost.
void require_twins(Migration& migration) {
  const State& state = migration.state;
  for (const Link& link : state.links) {
    if (!link.not_null) {
      const std::string definition =
          fill("CHECK ({old} IS NULL OR {twin} IS NOT NULL)", words_of(state, link));
      add_check(migration.session, {.table = link.table,
                                    .name = scratch_name(state, link.table, definition),
                                    .definition = definition});
    }
  }
}

Strings final_statements(Migration& migration, const Rebuild& rebuild) {
  const State& state = migration.state;
  Strings statements;
  for (const char* function : {"remember", "relink", "mint"}) {
    statements.push_back(drop_trigger_function(state, function));
  }
  for (const Link& link : state.links) {
    append(statements, drop_link_triggers(state, link));
  }
  if (!find_column(migration.session, state.parent, state.id).value_or(Column()).has_default) {
    statements.push_back(
        alter(state.parent, "ALTER " + quote(state.id) + " SET DEFAULT " + new_id(state)));
  }
  append(statements, rebuild.replace_integers());
  return statements;
}

void require_confirmation(Migration& migration) {
  refuse_if_any(cannot_contract, contract_obstacles(migration));
  for (const std::string& warning : contract_warnings(migration)) {
    migration.session.note("warning: " + warning);
  }
  if (!migration.session.options().confirmed) {
    const State& state = migration.state;
    Strings columns{state.parent.shown(state.key)};
    for (const Link& link : state.links) {
      columns.push_back(link.table.shown(link.column));
    }
    refuse("contract cannot be rolled back. Confirm with --yes that nothing reads or writes these",
           columns);
  }
}

}  // namespace

Strings contract_obstacles(Migration& migration) {
  Strings obstacles = Rebuild(migration).obstacles();
  const Table map = map_table(migration.state);
  if (!migration.state.map_made && !migration.session.read("table", {map.sql()}).empty()) {
    obstacles.push_back(map.shown() + " exists, and the map needs that name");
  }
  return obstacles;
}

Strings contract_warnings(Migration& migration) {
  Strings warnings = Rebuild(migration).warnings();
  for (const Table& table : migration.state.tables()) {
    for (const auto& [integer, twin] : migration.state.twins_in(table)) {
      for (const std::string& name :
           migration.session.read_list("mentions", {table.sql(), integer})) {
        warnings.push_back("function " + name + " may use " + table.shown(integer));
      }
    }
  }
  return warnings;
}

Strings contract(Migration& migration) {
  Session& session = migration.session;
  State& state = migration.state;
  migration.require(Stage::switched, Step::contract);
  if (state.stage != Stage::contracted) {
    if (!session.rehearsing()) {
      require_confirmation(migration);
    }
    verify(migration);
    restore_triggers(migration);
    save_map(migration);
    const Rebuild rebuild(migration);
    rebuild.prepare();
    require_twins(migration);

    const Strings prepared = final_statements(migration, rebuild);
    state.stage = Stage::contracted;
    migration.commit({state.tables()}, [&] {
      // Anything made on an integer since would vanish with it.
      const Rebuild again(migration);
      refuse_if_any(cannot_contract, session.rehearsing() ? Strings() : again.obstacles());
      Strings statements = final_statements(migration, again);
      if (statements != prepared) {
        refuse("the schema changed while `contract` prepared: run it again");
      }
      return statements;
    });
  }
  drop_scratch(migration);
  return {"The integers and the triggers are gone. " + map_table(state).shown() +
          " has each integer's UUID."};
}

}  // namespace idmill::db::migrate
