#include "db/migrate/guards.hpp"
#include "db/migrate/key.hpp"
#include "db/migrate/migration.hpp"
#include "db/migrate/object_names.hpp"
#include "db/migrate/online.hpp"
#include "db/migrate/triggers.hpp"

namespace idmill::db::migrate {
namespace {

/// What the user has built on the new columns.
Strings rollback_obstacles(Migration& migration) {
  const State& state = migration.state;
  Strings own_keys;
  for (const Link& link : state.links) {
    own_keys.push_back(uuid_foreign_key_name(link));
  }
  Strings obstacles;
  for (const Table& table : state.tables()) {
    Strings added = state.uuids_in(table);
    if (table == state.parent && state.adopted) {
      std::erase(added, state.id);
    }
    append(obstacles, obstacles_to_dropping(migration.session, state, table, added, own_keys));
  }
  return obstacles;
}

/// The parent's triggers that use other tables must go before those tables change.
void undo_parent_extras(Migration& migration) {
  State& state = migration.state;
  Strings statements{drop_trigger_function(state, "relink")};
  if (state.map_made) {
    statements.push_back(drop_trigger_function(state, "remember"));
    statements.push_back("DROP TABLE IF EXISTS " + map_table(state).sql());
  }
  state.map_made = false;
  migration.commit({{state.parent}}, [&] { return statements; });
}

void undo_link(Migration& migration, Link& link) {
  Strings statements = drop_link_triggers(migration.state, link);
  statements.push_back(alter(link.table, "DROP COLUMN IF EXISTS " + quote(link.twin)));
  link.expanded = false;
  migration.commit({{link.table}}, [&] { return statements; });
}

void undo_parent(Migration& migration) {
  const State& state = migration.state;
  const Table index = state.parent.sibling(uuid_index_name(state.parent, state.id));
  migration.session.change({{state.parent}}, [&] {
    return Strings{drop_trigger_function(state, "mint"),
                   state.adopted ? "DROP INDEX IF EXISTS " + index.sql()
                                 : alter(state.parent, "DROP COLUMN IF EXISTS " + quote(state.id))};
  });
}

}  // namespace

Strings rollback(Migration& migration) {
  State& state = migration.state;
  if (state.stage == Stage::absent) {
    return {"Nothing to roll back: " + state.parent.shown() + " is not being migrated."};
  }
  if (state.stage == Stage::contracted) {
    refuse("cannot roll back: `contract` has dropped the integers. " + map_table(state).shown() +
           " has each one's UUID");
  }
  refuse_if_any("cannot roll back while these depend on the new columns",
                rollback_obstacles(migration));
  state.stage = Stage::rolling_back;
  migration.save();

  restore_triggers(migration);
  if (state.key_moved) {
    move_key_to_integer(migration);
  }
  undo_parent_extras(migration);
  drop_scratch(migration);
  for (Link& link : state.links) {
    if (link.expanded) {
      undo_link(migration, link);
    }
  }
  undo_parent(migration);
  finish_foreign_keys(migration);
  migration.session.run("DROP TABLE " + state_table(state.parent).sql());
  return {"Rolled back: " + state.parent.shown() +
          " and the tables that refer to it have their original schema, and every row."};
}

}  // namespace idmill::db::migrate
