#include "db/migrate/postgresql/late_columns.hpp"

#include <algorithm>
#include <string>
#include <vector>

#include "db/migrate/postgresql/object_names.hpp"
#include "db/migrate/postgresql/positions.hpp"
#include "db/migrate/postgresql/sql.hpp"

namespace idmill::db::migrate::postgresql {
namespace {

std::string late_column_function(const Migration& migration) {
  return quote(own_object(migration.chosen.at(0), "_places"));
}

std::string late_column_trigger(const Migration& migration) {
  return "~idmill 6 " + migration_tag(migration);
}

/// A table's trigger as it is, and as it should be. Each is empty if there is none.
struct LateColumnGuard {
  TableName table;
  std::string definition;
  /// How many values an INSERT may give by position, as the trigger's argument.
  std::string argument;

  bool is_right() const {
    return argument.empty() ? definition.empty() : definition.ends_with("(" + argument + ")");
  }
};

// A statement fires only the trigger of the table that it names, so each partition has its own.
std::vector<LateColumnGuard> late_column_guards(const Draft& draft) {
  std::vector<LateColumnGuard> guards;
  const std::string name = late_column_trigger(draft.migration);
  for (const TableName& table : draft.migration.tables()) {
    const Table* root = draft.catalog.schema.find(table);
    if (root == nullptr) {
      continue;
    }
    for (const Table* part : root->tree()) {
      const auto trigger = std::ranges::find(part->triggers, name, &schema::Trigger::name);
      const auto places = places_before_late_columns(draft.catalog, draft.migration, *part);
      guards.push_back({part->table_name(),
                        trigger == part->triggers.end() ? "" : trigger->definition,
                        places ? literal(std::to_string(*places)) : ""});
    }
  }
  return guards;
}

}  // namespace

void guard_late_columns(Draft& draft) {
  if (draft.migration.stage == Stage::rolling_back) {
    return;
  }
  for (const LateColumnGuard& guard : late_column_guards(draft)) {
    if (guard.is_right()) {
      continue;
    }
    const Bindings bindings =
        draft.roles + Bindings{{"function", late_column_function(draft.migration)},
                               {"body", dollar_quoted(statement("late_column_body"))},
                               {"trigger", quote(late_column_trigger(draft.migration))},
                               {"table", quote(guard.table)},
                               {"places", guard.argument}};
    draft.change("keep an INSERT into " + shown(guard.table) + " from filling a twin by position",
                 {{draft.catalog.root(guard.table)}},
                 {guard.argument.empty() ? fill("DROP TRIGGER {trigger} ON {table}", bindings)
                                         : statement("late_column_guard", bindings)});
  }
}

Strings unguarded_late_columns(const Draft& draft) {
  Strings unguarded;
  for (const LateColumnGuard& guard : late_column_guards(draft)) {
    if (!guard.argument.empty() && !guard.is_right()) {
      add_once(unguarded, shown(draft.catalog.root(guard.table)) +
                              " has a column behind its twins, which an INSERT without a column "
                              "list would miss: run `verify`");
    }
  }
  return unguarded;
}

std::string drop_late_column_guard(const Migration& migration) {
  return "DROP FUNCTION IF EXISTS " + late_column_function(migration) + "() CASCADE";
}

void unguard_late_columns(Draft& draft) {
  const std::string function = late_column_function(draft.migration) + "()";
  if (!draft.session.read_value("function_exists", {function}).boolean()) {
    return;
  }
  Locks locks;
  for (const LateColumnGuard& guard : late_column_guards(draft)) {
    if (!guard.definition.empty()) {
      add_once(locks.tables, draft.catalog.root(guard.table));
    }
  }
  draft.change("let an INSERT go by position again", locks,
               {drop_late_column_guard(draft.migration)});
}

}  // namespace idmill::db::migrate::postgresql
