#include "db/migrate/postgresql/guards.hpp"

#include <algorithm>

#include "db/migrate/postgresql/definition.hpp"
#include "db/migrate/postgresql/object_names.hpp"
#include "db/migrate/postgresql/sql.hpp"

namespace idmill::db::migrate::postgresql {
namespace {

using schema::Firing;
using schema::Trigger;

std::string guard_condition(const Migration& migration) {
  return "(current_setting('idmill.backfill'::text, true) IS DISTINCT FROM '" +
         migration_tag(migration) + "'::text)";
}

bool is_guarded(const Trigger& trigger, const Migration& migration) {
  return trigger.definition.find(guard_condition(migration)) != std::string::npos;
}

bool may_set_replication_role(Session& session) {
  try {
    // Hosted servers grant this in ways that has_parameter_privilege does not know, and some to
    // SET alone.
    Transaction transaction(session.connection());
    session.connection().execute("SET LOCAL session_replication_role = replica");
    return true;
  } catch (const DatabaseError& error) {
    if (error.sqlstate() != "42501") {
      throw;
    }
    return false;
  }
}

/// The trigger and its copies on partitions, each of which is enabled on its own.
std::vector<const Trigger*> with_copies(const Trigger& trigger) {
  std::vector<const Trigger*> copies;
  for (const Table* part : trigger.table->tree()) {
    const auto copy = std::ranges::find(part->triggers, trigger.name, &Trigger::name);
    if (copy != part->triggers.end()) {
      copies.push_back(&*copy);
    }
  }
  return copies;
}

bool any_copy_fires(const Trigger& trigger, std::initializer_list<Firing> ways) {
  return std::ranges::any_of(with_copies(trigger),
                             [&](const Trigger* copy) { return contains(ways, copy->firing); });
}

/// The backfill updates partitions one by one, which fires no statement trigger above them.
bool sees_backfill(const Trigger& trigger, const Twins& twins) {
  const Strings filled = each(twins, &Twins::value_type::second);
  const bool by_column = std::ranges::any_of(trigger.update_of, [&](const Column* column) {
    return column->generated || contains(filled, column->name);
  });
  return trigger.on_update && (trigger.each_row || !trigger.table->partitioned) &&
         (trigger.update_of.empty() || by_column) &&
         any_copy_fires(trigger, {Firing::normally, Firing::always, Firing::on_replicas});
}

}  // namespace

Strings redefine(const Trigger& trigger, const std::string& definition) {
  // A constraint trigger cannot be replaced in place.
  const std::string name = "TRIGGER " + quote(trigger.name) + " ON " + trigger.table->sql;
  Strings statements{"DROP " + name, definition};
  static const std::map<Firing, std::string> enabling{{Firing::never, " DISABLE"},
                                                      {Firing::always, " ENABLE ALWAYS"},
                                                      {Firing::on_replicas, " ENABLE REPLICA"}};
  for (const Trigger* copy : with_copies(trigger)) {
    if (copy->firing != Firing::normally) {
      statements.push_back("ALTER TABLE ONLY " + copy->table->sql + enabling.at(copy->firing) +
                           " TRIGGER " + quote(trigger.name));
    }
  }
  append(statements, comment_on(name, trigger.comment));
  return statements;
}

Strings Silencing::names() const {
  return each(triggers, [](const Trigger* trigger) {
    return shown(trigger->name) + " on " + shown(trigger->table->table_name());
  });
}

std::vector<const Trigger*> user_triggers(const Table& table) {
  std::vector<const Trigger*> triggers;
  for (const Table* part : table.tree()) {
    for (const Trigger& trigger : part->triggers) {
      if (!trigger.inherited && !trigger.function.name.starts_with("idmill_migrate_")) {
        triggers.push_back(&trigger);
      }
    }
  }
  return triggers;
}

Silencing choose_silencing(const Catalog& catalog, const Migration& migration) {
  Silencing silencing;
  bool fire_on_replicas = false;
  for (const TableName& table : migration.tables()) {
    for (const Trigger* trigger : user_triggers(catalog.table(table))) {
      if (!migration.is_in_place(table) && sees_backfill(*trigger, migration.twins_in(table))) {
        silencing.triggers.push_back(trigger);
        fire_on_replicas |= any_copy_fires(*trigger, {Firing::always, Firing::on_replicas});
      }
    }
  }
  silencing.by_role =
      !silencing.triggers.empty() && !fire_on_replicas && may_set_replication_role(catalog.session);
  return silencing;
}

void guard_triggers(Draft& draft, const Silencing& silencing) {
  std::map<TableName, Strings> statements;
  for (const Trigger* trigger : silencing.triggers) {
    if (!is_guarded(*trigger, draft.migration)) {
      append(statements[draft.catalog.root(trigger->table->table_name())],
             redefine(*trigger,
                      with_condition(trigger->definition, guard_condition(draft.migration))));
    }
  }
  for (const auto& [table, list] : statements) {
    draft.change("make the triggers of " + shown(table) + " skip the backfill", {{table}}, list);
  }
}

void restore_triggers(Draft& draft, const TableNames& tables) {
  for (const TableName& table : tables) {
    const Bindings bindings{{"relation", literal(table)},
                            {"guard", literal(guard_condition(draft.migration))}};
    draft.add("restore the triggers of " + shown(table),
              Change{{{table}}, {"DO " + dollar_quoted(statement("unguard_body", bindings))}},
              fill("SELECT NOT EXISTS ({guarded_triggers})", bindings));
  }
}

TableNames guarded_tables(const Catalog& catalog, const Migration& migration) {
  TableNames tables = migration.tables();
  std::erase_if(tables, [&](const TableName& name) {
    const Table* table = catalog.schema.find(name);
    return !table || std::ranges::none_of(user_triggers(*table), [&](const Trigger* trigger) {
      return is_guarded(*trigger, migration);
    });
  });
  return tables;
}

}  // namespace idmill::db::migrate::postgresql
