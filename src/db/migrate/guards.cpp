#include "db/migrate/guards.hpp"

#include <algorithm>

#include "db/migrate/catalog.hpp"
#include "db/migrate/definition.hpp"
#include "db/migrate/object_names.hpp"

namespace idmill::db::migrate {
namespace {

std::string guard_condition(const State& state) {
  return "(current_setting('idmill.backfill'::text, true) IS DISTINCT FROM '" +
         migration_tag(state) + "'::text)";
}

bool may_set_replication_role(Session& session) {
  try {
    // Hosted servers grant this in ways that has_parameter_privilege does not know.
    session.connection().execute("SELECT set_config('session_replication_role', 'replica', true)");
    return true;
  } catch (const DatabaseError& error) {
    if (error.sqlstate() != "42501") {
      throw;
    }
    return false;
  }
}

/// The statements that give the table's triggers their guards, or take them away.
Strings redefinitions(Migration& migration, const Table& table, bool guarded) {
  const std::string guard = guard_condition(migration.state);
  Strings statements;
  for (const Trigger& trigger : user_triggers(migration.session, migration.state, table)) {
    const auto original = without_condition(trigger.definition, guard);
    if (original.has_value() == guarded || (guarded && !trigger.sees_backfill)) {
      continue;
    }
    // A constraint trigger cannot be replaced in place.
    const std::string name = quote(trigger.name) + " ON " + trigger.table.sql();
    statements.push_back("DROP TRIGGER " + name);
    statements.push_back(original.value_or(with_condition(trigger.definition, guard)));
    if (!trigger.enabling.empty()) {
      statements.push_back(trigger.enabling);
    }
    if (!trigger.comment.empty()) {
      statements.push_back("COMMENT ON TRIGGER " + name + " IS " + literal(trigger.comment));
    }
  }
  return statements;
}

void redefine_triggers(Migration& migration, bool guarded) {
  for (const Table& table : migration.state.tables()) {
    if (!redefinitions(migration, table, guarded).empty()) {
      migration.session.change({{table}}, [&] { return redefinitions(migration, table, guarded); });
    }
  }
}

}  // namespace

Silencing choose_silencing(Migration& migration) {
  Silencing silencing;
  bool fire_on_replicas = false;
  for (const Table& table : migration.state.tables()) {
    for (const Trigger& trigger : user_triggers(migration.session, migration.state, table)) {
      if (trigger.sees_backfill) {
        silencing.triggers.push_back(shown(trigger.name) + " on " + trigger.table.shown());
        fire_on_replicas = fire_on_replicas || trigger.fires_on_replicas;
      }
    }
  }
  silencing.by_role = !silencing.triggers.empty() && !fire_on_replicas &&
                      may_set_replication_role(migration.session);
  return silencing;
}

void guard_triggers(Migration& migration) { redefine_triggers(migration, true); }

void restore_triggers(Migration& migration) { redefine_triggers(migration, false); }

bool has_guarded_triggers(Migration& migration) {
  return std::ranges::any_of(migration.state.tables(), [&](const Table& table) {
    return !migration.session.read("table", {table.sql()}).empty() &&
           !redefinitions(migration, table, false).empty();
  });
}

}  // namespace idmill::db::migrate
