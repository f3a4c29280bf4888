#include "db/migrate/mysql/dependents.hpp"
#include "db/migrate/mysql/keys.hpp"
#include "db/migrate/mysql/sql.hpp"
#include "db/migrate/mysql/steps.hpp"
#include "db/migrate/mysql/triggers.hpp"
#include "db/migrate/mysql/words.hpp"

namespace idmill::db::migrate::mysql {
namespace {

/// The columns that `expand` added to the table, and that are still there.
Strings added_columns(const Draft& draft, const TableName& table) {
  Strings columns = added_twins(draft.state, table);
  std::erase_if(columns,
                [&](const std::string& name) { return !draft.has({table, Sort::column, name}); });
  return columns;
}

/// To drop a column would silently take it out of an index, and so change a unique one's meaning.
Strings users_of_twins(const Draft& draft, const TableName& name) {
  const Table& table = draft.catalog.table(name);
  const bool key_moved = integer_key(draft.state, table) != table.primary_index();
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

void drop_stand_ins(Draft& draft) {
  for (const Parent& parent : draft.state.parents) {
    for (const Link& link : parent.links) {
      if (needs_stand_in(draft.catalog, link) && draft.has({link.table, Sort::column, link.twin}) &&
          draft.has({link.table, Sort::column, link.column})) {
        const Words words = catalog_words(link.table, link.column);
        draft.change(
            "drop the default of " + shown(link.table, link.column), link.table,
            {alter(link.table, {"ALTER COLUMN " + quote(link.column) + " DROP DEFAULT"},
                   Effort::instant)},
            {}, {}, Effort::instant,
            fill("SELECT NOT EXISTS ({column_exists} AND COLUMN_DEFAULT IS NOT NULL)", words));
      }
    }
  }
}

}  // namespace

void plan_rollback(Draft& draft) {
  State& state = draft.state;
  TableNames tables = state.tables();
  std::erase_if(tables, [&](const TableName& table) { return !draft.has({table}); });
  Proof unused{Code::dependent_objects,
               "cannot roll back while these use the UUIDs. Drop them first"};
  unused.faults = users_of_added_columns(draft.catalog, state);
  for (const TableName& table : tables) {
    append(unused.faults, users_of_twins(draft, table));
  }
  state.stage = Stage::rolling_back;
  draft.add("check that nothing of yours uses the twins", unused).state = state;
  drop_triggers(draft, Duty::map);
  for (const TableName& table : tables) {
    drop_own(draft, table, Sort::key);
  }
  for (const TableName& table : tables) {
    move_key(draft, table, false);
  }
  // The indexes go first: without its trigger, a twin is no longer unique.
  for (const TableName& table : tables) {
    drop_own(draft, table, Sort::index);
  }
  drop_triggers(draft, Duty::sync);
  drop_stand_ins(draft);
  for (const TableName& table : tables) {
    draft.drop_columns(table, added_columns(draft, table), {});
  }
  drop_triggers(draft, Duty::hold);
  for (const Parent& parent : state.parents) {
    if (const Object map{map_table(parent)}; parent.map_made && draft.has(map)) {
      draft.change("drop " + shown(map.table), map.table, {"DROP TABLE " + quote(map.table)}, {},
                   {map});
    }
  }
  state.stage = Stage::absent;
  draft.save();
  draft.plan.outcome = {"The schema is as it was before the migration."};
}

}  // namespace idmill::db::migrate::mysql
