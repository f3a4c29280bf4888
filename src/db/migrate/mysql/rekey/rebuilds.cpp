#include "db/migrate/mysql/rekey/rebuilds.hpp"

#include <mysqld_error.h>

#include <algorithm>
#include <array>
#include <utility>

#include "db/migrate/mysql/definition.hpp"
#include "db/migrate/mysql/rekey/keys.hpp"
#include "db/migrate/mysql/sql.hpp"

namespace idmill::db::migrate::mysql {
namespace {

/// Neither server moves a virtual column in a rebuild, as it must to add or drop one before it.
bool needs_copy(const Catalog& catalog, const Table& table, bool moves_columns) {
  return has_line(table, "FULLTEXT KEY") || has_line(table, "SPATIAL KEY") ||
         (moves_columns && has_virtual_columns(table)) ||
         (catalog.session.is_mariadb() && indexes_virtual_column(table)) || is_being_copied(table);
}

/// A rebuild in place logs the writes that arrive meanwhile, even one that a unique index then
/// refuses, as it does an upsert's INSERT. It fails when it replays that, or when its log is full.
bool defeats_rebuild_in_place(const DatabaseError& error) {
  return error.sqlstate().starts_with("23") ||
         contains(std::array{ER_INNODB_ONLINE_LOG_TOO_BIG, ER_ALTER_OPERATION_NOT_SUPPORTED,
                             ER_ALTER_OPERATION_NOT_SUPPORTED_REASON},
                  error.number());
}

/// An integer that stays for other types becomes nullable, which takes a rebuild.
bool loses_not_null(const Migration& migration, const Table& table) {
  return std::ranges::any_of(migration.rekey().parents, [&](const Parent& parent) {
    return std::ranges::any_of(parent.links, [&](const Link& link) {
      return link.table == table.table_name() && link.keeps_integer && link.not_null;
    });
  });
}

bool is_rebuilt_to_drop(const Catalog& catalog, const Migration& migration, const Table& table) {
  const Index* key = integer_key(migration, table);
  const bool numbered = key != nullptr && std::ranges::any_of(key->uses, [](const Column* column) {
                          return column->identity != schema::Identity::none;
                        });
  return !catalog.drops_instantly(table) || (numbered && !catalog.session.is_mariadb());
}

/// MariaDB logs a write only when it commits, and neither logs one that the primary key refuses.
bool upserts_can_defeat_rebuild(const Catalog& catalog, const Table& table) {
  return !catalog.session.is_mariadb() && std::ranges::any_of(table.indexes, [](const Index& one) {
    return one.unique && !one.primary && !is_own(one.name);
  });
}

}  // namespace

void rebuild(Draft& draft, const std::string& purpose, const Shape& shape,
             const std::vector<Object>& made, const std::vector<Object>& removed,
             const std::string& done) {
  const TableName& table = shape.table;
  Action copy = rebuild_by_copy(draft, "copy " + shown(table) + " to " + purpose, table,
                                {"ALTER TABLE " + quote(table) + " " + join(shape.clauses, ", ") +
                                 " /* on a copy, which then replaces the table */"},
                                [shape](const Catalog& /*catalog*/) { return Shapes{shape}; });
  draft.plan.actions.pop_back();
  Action& action = draft.change(purpose, table, {alter(table, shape.clauses, Effort::rebuild)},
                                made, removed, Effort::rebuild, done);
  copy.done = action.done;
  const bool moves_columns =
      std::ranges::count(made, Sort::column, &Object::sort) > 0 || !shape.dropped.empty();
  if (needs_copy(draft.catalog, draft.catalog.table(table), moves_columns)) {
    action = std::move(copy);
    return;
  }
  copy.purpose += ", since the rebuild in place has failed";
  action.instead = [copy, table,
                    can_copy = carries_triggers(draft.session)](const DatabaseError& error) {
    if (!defeats_rebuild_in_place(error)) {
      return std::vector<Action>();
    }
    if (!can_copy) {
      refuse(
          Code::unsupported_server,
          "the rebuild of " + shown(table) + " failed (" + error.what() +
              "), and MySQL 9 cannot copy it instead. Pause its upserts, and run the step again");
    }
    return std::vector{copy};
  };
}

bool will_be_copied(const Catalog& catalog, const Migration& migration, const Table& table) {
  const bool rebuilt_to_drop = is_rebuilt_to_drop(catalog, migration, table);
  return (rebuilt_to_drop || integer_key(migration, table) != nullptr ||
          loses_not_null(migration, table)) &&
         needs_copy(catalog, table, rebuilt_to_drop);
}

Strings obstacles_to_rebuilds(const Catalog& catalog, const Migration& migration) {
  Shapes shapes;
  for (const TableName& table : migration.tables()) {
    if (will_be_copied(catalog, migration, catalog.table(table))) {
      shapes.push_back({table});
    }
  }
  if (!carries_triggers(catalog.session)) {
    return each(shapes, [](const Shape& shape) {
      return shown(shape.table) +
             " can be rebuilt only by copy, and MySQL 9 cannot carry idmill's triggers over to one";
    });
  }
  return obstacles_to_copy(catalog, shapes);
}

Strings obstacles_to_late_copies(const Catalog& catalog, const Migration& migration) {
  TableNames tables = carries_triggers(catalog.session) ? migration.tables() : TableNames();
  std::erase_if(tables, [&](const TableName& name) {
    const Table& table = catalog.table(name);
    return will_be_copied(catalog, migration, table) ||
           !upserts_can_defeat_rebuild(catalog, table) ||
           !(is_rebuilt_to_drop(catalog, migration, table) || loses_not_null(migration, table));
  });
  return each(
      tables.empty() ? Strings() : lacking_to_copy(catalog.session), [&](const std::string& lack) {
        return shown(tables) + " must be copied if an upsert makes a rebuild fail, and " + lack;
      });
}

void settle_rebuild(Draft& draft) {
  settle_copy(draft);
  const auto is_copied = [&](const TableName& name) {
    const Table* table = draft.catalog.schema.find(name);
    return table != nullptr && is_being_copied(*table);
  };
  if (has_copy(draft) && std::ranges::none_of(draft.migration.tables(), is_copied)) {
    discard_copy(draft);
  }
}

}  // namespace idmill::db::migrate::mysql
