#include <algorithm>

#include "db/migrate/migration.hpp"
#include "db/migrate/object_names.hpp"
#include "db/migrate/online.hpp"
#include "db/migrate/survey.hpp"
#include "db/migrate/triggers.hpp"

namespace idmill::db::migrate {
namespace {

/// With no default, this touches no row.
Strings add_uuid_column(Session& session, const Table& table, const std::string& integer,
                        const std::string& name) {
  Strings statements{alter(table, "ADD COLUMN " + quote(name) + " uuid")};
  append(statements, session.read_list("column_grants", {table.sql(), integer, name}));
  return statements;
}

void expand_parent(Migration& migration) {
  Session& session = migration.session;
  const State& state = migration.state;
  migration.commit({{state.parent}}, [&] {
    Strings statements{statement("create_state", words_of(state))};
    append(statements,
           session.read_list("state_writers", {state_table(state.parent).sql(), state.owner}));
    if (!state.adopted) {
      append(statements, add_uuid_column(session, state.parent, state.key, state.id));
    }
    append(statements, create_mint_trigger(state));
    return statements;
  });
}

void expand_link(Migration& migration, Link& link) {
  link.expanded = true;
  migration.commit({{link.table}}, [&] {
    Strings statements = add_uuid_column(migration.session, link.table, link.column, link.twin);
    append(statements, create_link_triggers(migration.state, link));
    // Whoever adds a partition copies the triggers, and needs their functions.
    const std::string owner = facts_of(migration.session, link.table).owner;
    if (owner != migration.state.owner) {
      statements.push_back(fill("GRANT EXECUTE ON FUNCTION {sync}(), {settle}() TO ",
                                words_of(migration.state, link)) +
                           quote(owner));
    }
    return statements;
  });
}

}  // namespace

Strings expand(Migration& migration) {
  State& state = migration.state;
  migration.require(Stage::absent, Step::expand);
  if (state.key_moved) {
    return {"Nothing to expand: the key has moved."};
  }
  const Stage stage = state.stage;
  survey(migration);
  state.guard_triggers = state.guard_triggers || migration.session.options().guard_triggers;
  if (stage > Stage::expanding && std::ranges::all_of(state.links, &Link::expanded)) {
    migration.save();
    return {"Nothing to expand: every link has its twin."};
  }

  // One table at a time: holding one lock while waiting for another could deadlock.
  state.stage = Stage::expanding;
  if (stage == Stage::absent) {
    expand_parent(migration);
  } else {
    migration.commit({}, [&] { return trigger_functions(state); });
  }
  Strings done{state.parent.shown(state.id) + " gets a " + std::string(name_of(state.kind)) +
               " for each new row."};
  for (Link& link : state.links) {
    if (!link.expanded) {
      expand_link(migration, link);
    }
    done.push_back(link.table.shown(link.twin) + " follows " + shown(link.column) + ".");
  }
  state.stage = Stage::expanded;
  if (state.links.empty()) {
    migration.save();
  } else {
    migration.commit({{state.parent}}, [&] { return replace_relink_trigger(state); });
  }
  return done;
}

}  // namespace idmill::db::migrate
