#include <algorithm>

#include "db/migrate/mysql/definition.hpp"
#include "db/migrate/mysql/rekey/bindings.hpp"
#include "db/migrate/mysql/rekey/dependents.hpp"
#include "db/migrate/mysql/rekey/drift.hpp"
#include "db/migrate/mysql/rekey/keys.hpp"
#include "db/migrate/mysql/rekey/mover.hpp"
#include "db/migrate/mysql/rekey/old_writes.hpp"
#include "db/migrate/mysql/rekey/rebuilds.hpp"
#include "db/migrate/mysql/rekey/swap.hpp"
#include "db/migrate/mysql/rekey/triggers.hpp"
#include "db/migrate/mysql/sql.hpp"
#include "db/migrate/steps/quiet.hpp"

namespace idmill::db::migrate::mysql {
namespace {

/// The triggers record what is written from now on, and the batches copy what is there.
void save_maps(Draft& draft) {
  Migration& migration = draft.migration;
  for (Parent& parent : migration.rekey().parents) {
    parent.map_made = true;
  }
  draft.save("record that the maps are being made");
  for (const Parent& parent : migration.rekey().parents) {
    if (const Object map{map_table(parent)}; !draft.has(map)) {
      draft.change("make " + shown(map.table), map.table,
                   {statement("create_map", bindings_of(draft.catalog, parent))}, {map});
    }
  }
  install_triggers(draft, Duty::map);
  for (const Parent& parent : migration.rekey().parents) {
    Fill work{.table = map_table(parent),
              .rows = draft.catalog.table(parent.table).rows.value_or(0),
              .source = quote(parent.table) + " c FORCE INDEX (" + quote(old_key_name) + ")",
              .cursor = {"c." + quote(parent.key)}};
    Bindings bindings = bindings_of(draft.catalog, parent) + Bindings{{"source", work.source}};
    bindings["needed"] = statement("unmapped", bindings);
    work.batches = statement("find_rows", bindings);
    work.batch = {statement("copy_map", bindings)};
    draft.add("fill " + shown(map_table(parent)) + ", in batches", work);
  }
}

/// A polymorphic integer that stays must allow NULL, and so must its twin: each new row sets only
/// one of them.
void let_kept_integers_be_null(Draft& draft) {
  std::vector<ColumnName> seen;
  for (const Parent& parent : draft.migration.rekey().parents) {
    for (const Link& link : parent.links) {
      const Column* column = draft.catalog.schema.find(link.table, link.column);
      if (link.keeps_integer && column != nullptr && !column->nullable &&
          !contains(seen, ColumnName{link.table, link.column})) {
        seen.push_back({link.table, link.column});
        const Bindings bindings = catalog_bindings(link.table, link.column);
        const Strings clauses{
            "MODIFY " + column->sql + " " + definition_of(*column, true),
            "MODIFY " + quote(link.twin) +
                fill(" {type} NULL INVISIBLE", bindings_of(draft.catalog, parent))};
        rebuild(draft, "let " + shown(link.column) + " be NULL",
                {.table = link.table, .clauses = clauses}, {}, {},
                fill("SELECT EXISTS ({column_exists} AND IS_NULLABLE = 'YES')", bindings));
      }
    }
  }
}

void pass_the_point_of_no_return(Draft& draft) {
  Migration& migration = draft.migration;
  for (const TableName& name : migration.tables()) {
    const Table& table = draft.catalog.table(name);
    append(migration.mysql.replaced_names, each(integer_indexes(migration, table), &Index::name));
    append(migration.mysql.replaced_names,
           each(integer_foreign_keys(migration, table), &schema::ForeignKey::name));
  }
  migration.mysql.irreversible = true;
  draft.save("record that there is no way back");
}

void drop_integers(Draft& draft, const TableName& table) {
  Strings columns;
  for (const auto& [integer, twin] : draft.migration.replaced_in(table)) {
    const std::string name = retired_name(integer);
    if (draft.has({table, Sort::column, name})) {
      columns.push_back(name);
    }
  }
  Strings indexes;
  for (const Index* index : integer_indexes(draft.migration, draft.catalog.table(table))) {
    const std::string name = name_after_switch(*index);
    if (draft.has({table, Sort::index, name})) {
      indexes.push_back(name);
    }
  }
  draft.drop_columns(table, columns, indexes);
}

/// An index can be renamed. A foreign key is made again.
void restore_names(Draft& draft, const TableName& table) {
  const auto& keys = draft.catalog.table(table).foreign_keys;
  Strings renamings;
  Strings remakings;
  std::vector<Object> indexes;
  std::vector<Object> foreign_keys;
  for (const std::string& name : draft.migration.mysql.replaced_names) {
    const std::string copy = copy_name(name);
    if (const Object index{table, Sort::index, copy};
        draft.has(index) && !contains(indexes, index)) {
      renamings.push_back("RENAME INDEX " + quote(copy) + " TO " + quote(name));
      indexes.push_back(index);
    }
    const auto model = std::ranges::find_if(
        keys, [&](const auto* key) { return key->name == name || key->name == copy; });
    if (const Object key{table, Sort::key, copy};
        draft.has(key) && !contains(foreign_keys, key) && model != keys.end()) {
      append(remakings, {"DROP FOREIGN KEY " + quote(copy),
                         add_foreign_key(draft.migration, **model, name, true)});
      foreign_keys.push_back(key);
    }
  }
  for (const std::string& copy : draft.own(table, Sort::index)) {
    if (copy.starts_with(kept_copy_prefix)) {
      renamings.push_back("RENAME INDEX " + quote(copy) + " TO " +
                          quote(copy.substr(kept_copy_prefix.size())));
      indexes.push_back({table, Sort::index, copy});
    }
  }
  if (!indexes.empty()) {
    draft.change("give the indexes of " + shown(table) + " their old names", table,
                 {alter(table, renamings, Effort::catalog)}, {}, indexes);
  }
  if (!foreign_keys.empty()) {
    draft.change("give the foreign keys of " + shown(table) + " their old names", table,
                 alter_unchecked(table, remakings), {}, foreign_keys);
  }
}

}  // namespace

Strings RekeyMover::obstacles_to_contract() {
  Dependents dependents = find_dependents(draft_.catalog, draft_.migration);
  for (const std::string& warning : dependents.warnings) {
    draft_.plan.notes.push_back("warning: " + warning);
  }
  for (const Parent& parent : draft_.migration.rekey().parents) {
    if (!parent.map_made && draft_.has({map_table(parent)})) {
      dependents.obstacles.push_back(shown(map_table(parent)) +
                                     " exists, and the map needs that name");
    }
  }
  return dependents.obstacles;
}

Strings RekeyMover::moved_columns() { return misplaced_twins(draft_.catalog, draft_.migration); }

void RekeyMover::prepare_to_drop() {
  open_twins();
  complete_keys();
  save_maps(draft_);
  compare_with_integers(draft_);
  check_quiet(*this);
  pass_the_point_of_no_return(draft_);
}

void RekeyMover::drop_old_columns() {
  drop_triggers(draft_, Duty::watch);
  let_kept_integers_be_null(draft_);
  swap_columns(draft_);
  for (const TableName& table : draft_.migration.tables()) {
    drop_integers(draft_, table);
    restore_names(draft_, table);
  }
  drop_triggers(draft_, Duty::hold);
  drop_clocks(draft_);
  draft_.save("record that the integers are gone");
}

}  // namespace idmill::db::migrate::mysql
