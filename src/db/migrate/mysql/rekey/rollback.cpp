#include "db/migrate/mysql/copy/copy.hpp"
#include "db/migrate/mysql/rekey/bindings.hpp"
#include "db/migrate/mysql/rekey/dependents.hpp"
#include "db/migrate/mysql/rekey/keys.hpp"
#include "db/migrate/mysql/rekey/mover.hpp"
#include "db/migrate/mysql/rekey/old_writes.hpp"
#include "db/migrate/mysql/rekey/triggers.hpp"
#include "db/migrate/mysql/sql.hpp"

namespace idmill::db::migrate::mysql {
namespace {

/// The columns that `expand` added to the table, and that are still there.
Strings added_columns(const Draft& draft, const TableName& table) {
  Strings columns = draft.migration.added_to(table);
  std::erase_if(columns,
                [&](const std::string& name) { return !draft.has({table, Sort::column, name}); });
  return columns;
}

/// To drop a column would silently take it out of an index, and so change a unique one's meaning.
Strings users_of_twins(const Draft& draft, const TableName& name) {
  const Table& table = draft.catalog.table(name);
  const bool key_moved = integer_key(draft.migration, table) != table.primary_index();
  Strings faults;
  for (const std::string& twin : added_columns(draft, name)) {
    const Column* column = table.find(twin);
    for (const Index& index : table.indexes) {
      if (column && contains(index.uses, column) && !is_own(index.name) &&
          !(index.primary && key_moved)) {
        faults.push_back("the index " + shown(index.name) + " has " + shown(name, twin));
      }
    }
    for (const auto* key : column ? column->foreign_keys : decltype(column->foreign_keys)()) {
      if (!is_own(key->name)) {
        faults.push_back("the foreign key " + shown(key->name) + " has " + shown(name, twin));
      }
    }
  }
  return faults;
}

void drop_own(Draft& draft, const TableName& table, Sort sort) {
  const std::string what = sort == Sort::key ? "FOREIGN KEY " : "KEY ";
  Strings clauses;
  std::vector<Object> removed;
  for (const std::string& name : draft.own(table, sort)) {
    clauses.push_back("DROP " + what + quote(name));
    removed.push_back({table, sort, name});
  }
  if (!removed.empty()) {
    draft.change(std::string(sort == Sort::key ? "drop the foreign keys" : "drop the indexes") +
                     " of the twins of " + shown(table),
                 table, {alter(table, clauses, Effort::catalog)}, {}, removed);
  }
}

void drop_fillers(Draft& draft) {
  for (const Parent& parent : draft.migration.rekey().parents) {
    for (const Link& link : parent.links) {
      // `plan` comes here before `expand` has given the default.
      const bool planned = draft.catalog.schema.find(link.table, link.twin) == nullptr;
      if (draft.has({link.table, Sort::column, link.twin}) &&
          (planned ? needs_filler(draft.catalog, link) : has_filler(draft.catalog, link))) {
        const Bindings bindings = catalog_bindings(link.table, link.column);
        draft.change(
            "drop the default of " + shown(link.table, link.column), link.table,
            {alter(link.table, {"ALTER COLUMN " + quote(link.column) + " DROP DEFAULT"},
                   Effort::instant)},
            {}, {}, Effort::instant,
            fill("SELECT NOT EXISTS ({column_exists} AND COLUMN_DEFAULT IS NOT NULL)", bindings));
      }
    }
  }
}

TableNames remaining_tables(const Draft& draft) {
  TableNames tables = draft.migration.tables();
  std::erase_if(tables, [&](const TableName& table) { return !draft.has({table}); });
  return tables;
}

}  // namespace

Strings RekeyMover::obstacles_to_rollback() const {
  Strings obstacles = users_of_added_columns(draft_.catalog, draft_.migration);
  for (const TableName& table : remaining_tables(draft_)) {
    append(obstacles, users_of_twins(draft_, table));
  }
  return obstacles;
}

// A copy that an earlier `rollback` began is resumed.
void RekeyMover::swap_back() {
  if (first_stage_ != Stage::rolling_back && has_copy(draft_)) {
    discard_copy(draft_);
  }
}

void RekeyMover::undo() {
  const TableNames tables = remaining_tables(draft_);
  drop_triggers(draft_, Duty::map);
  for (const TableName& table : tables) {
    drop_own(draft_, table, Sort::key);
  }
  for (const TableName& table : tables) {
    move_key(draft_, table, false);
  }
  // The indexes go first: without its trigger, a twin is no longer unique.
  for (const TableName& table : tables) {
    drop_own(draft_, table, Sort::index);
  }
  drop_triggers(draft_, Duty::watch);
  drop_triggers(draft_, Duty::sync);
  drop_fillers(draft_);
  for (const TableName& table : tables) {
    draft_.drop_columns(table, added_columns(draft_, table), {});
  }
  drop_triggers(draft_, Duty::hold);
  drop_clocks(draft_);
  for (const Parent& parent : draft_.migration.rekey().parents) {
    if (const Object map{map_table(parent)}; parent.map_made && draft_.has(map)) {
      draft_.change("drop " + shown(map.table), map.table, {"DROP TABLE " + quote(map.table)}, {},
                    {map});
    }
  }
}

}  // namespace idmill::db::migrate::mysql
