// What a replacement must rebuild. replacement_actions.cpp has how.

#include "db/migrate/postgresql/replacement.hpp"

#include <algorithm>
#include <tuple>

#include "db/migrate/postgresql/definition.hpp"
#include "db/migrate/postgresql/object_names.hpp"
#include "db/migrate/postgresql/sql.hpp"
#include "db/migrate/postgresql/users_functions.hpp"

namespace idmill::db::migrate::postgresql {
namespace {

/// Up to this many rows, a materialized view is filled under the locks, so nobody finds it empty.
constexpr double most_rows_under_lock = 50'000;

bool uses_only(const std::vector<const Column*>& uses, const Twins& twins) {
  return std::ranges::all_of(uses, [&](const Column* one) { return twins.contains(one->name); });
}

/// The definition of an index or a check, for the columns that will have the new type.
std::string on_new_columns(const std::string& definition, const Migration& migration,
                           const TableName& root) {
  return migration.is_in_place(root) ? definition
                                     : on_twins(definition, migration.replaced_in(root));
}

}  // namespace

Strings stray_grants(const Catalog& catalog, const Migration& migration, const ColumnName& name) {
  const TableName root = catalog.root(name.table);
  const std::string twin = migration.twins_in(root).at(name.column);
  const auto spelled = [](const Row& grant) { return grant[0].text() + grant[1].text(); };
  const Strings granted = each(catalog.facts_of("column_grants", name.table, name.column), spelled);
  Strings statements;
  for (const Row& grant : catalog.facts_of("column_grants", name.table, twin)) {
    if (!contains(granted, spelled(grant)) && contains(migration.added_to(root), twin)) {
      statements.push_back("REVOKE " + grant[0].text() + " (" + quote(twin) + ") ON " +
                           quote(name.table) + " FROM " + grant[2].text() + " CASCADE");
    }
  }
  return statements;
}

bool uses_any(const std::vector<const Column*>& uses, const Twins& twins) {
  return std::ranges::any_of(uses, [&](const Column* one) { return twins.contains(one->name); });
}

IndexBuild copy_on_twins(const Catalog& catalog, const Migration& migration, const Index& index,
                         const std::string& definition) {
  const TableName table = index.table->table_name();
  const std::string shape = on_new_columns(index_shape(definition), migration, catalog.root(table));
  return {.table = table,
          .name = scratch_name(migration, table, index.name + shape + index.constraint),
          .shape = shape,
          .unique = index.unique,
          .tablespace = index.tablespace};
}

Replacement::Replacement(const Catalog& catalog, const Migration& migration)
    : catalog_(catalog),
      migration_(migration),
      uses_(catalog, migration),
      premise_(catalog.session.premise(fingerprint())) {}

void Replacement::survey(const std::vector<SavedKey>& keys) {
  keys_ = keys;
  dependents_ = adapted(dependents_of(catalog_, migration_, migration_.replaced_columns(), keys_));
  obstacles_ = obstacles_to_rebuilding(catalog_, migration_, dependents_, uses_);
  const FunctionFindings functions = judge_functions(catalog_, migration_);
  append(obstacles_, functions.obstacles);
  warnings_ = functions.warnings;
  recompilations_ = functions.recompilations;
  for (const TableName& name : migration_.tables()) {
    for (const Table* table : catalog_.table(name).tree()) {
      add_table(*table, migration_.replaced_in(name));
    }
  }
  // A partitioned index adopts its partitions' indexes, so it follows them. Constraints choose
  // first.
  std::ranges::sort(indexes_, {}, [](const NewIndex& index) {
    return std::tuple(index.like->table->partitioned, index.like->constraint.empty(),
                      index.build.table, index.like->name);
  });
  for (const Dependent& object : dependents_.objects) {
    if (!object.refresh.empty() && is_large()) {
      warnings_.push_back(object.title + " cannot be read from then until it has been refreshed");
    }
  }
}

bool Replacement::is_in_place(const Table& table) const {
  return migration_.is_in_place(catalog_.root(table.table_name()));
}

bool Replacement::is_large() const {
  double rows = 0;
  for (const TableName& table : migration_.tables()) {
    rows += catalog_.estimated_rows(table);
  }
  return rows > most_rows_under_lock;
}

void Replacement::add_table(const Table& table, const Twins& twins) {
  for (const Index& index : table.indexes) {
    if (uses_any(index.uses, twins) && !index.exclusion &&
        !index.name.starts_with(scratch_prefix(migration_))) {
      add_index(index, twins);
    }
  }
  for (const schema::Check& check : table.checks) {
    if (uses_any(check.uses, twins) && !check.inherited &&
        !check.name.starts_with(scratch_prefix(migration_))) {
      add_check(check, twins);
    }
  }
  for (const auto& [name, twin] : is_in_place(table) ? Twins() : twins) {
    add_column(catalog_.column(table.table_name(), name), twin);
  }
}

void Replacement::add_column(const Column& column, const std::string& twin) {
  const Table& table = *column.table;
  const std::string& name = column.name;
  const bool from_above = column.inherited && !table.above.at(0)->find(name)->nullable;
  if (!column.nullable && !from_above && !is_not_null_already(column)) {
    not_null_.push_back(&column);
  }
  if (const Column* target = table.find(twin); !target || target->comment.empty()) {
    append(extras_, comment_on("COLUMN " + table.sql + "." + quote(twin), column.comment));
  }
  append(extras_, migration_.keeps_names()
                      ? stray_grants(catalog_, migration_, {table.table_name(), name})
                      : Strings());
  append(extras_, catalog_.protections_like(table.table_name(), name, twin));
  for (const Row& row : catalog_.facts_of("column_tuning", table.table_name(), name)) {
    extras_.push_back(alter(table.table_name(), "ALTER " + quote(twin) + " " + row[0].text()));
  }
  if (loses_sequence(column)) {
    for (const Row& row : catalog_.facts_of("sequence_users", table.table_name(), name)) {
      obstacles_.push_back(row[0].text());
    }
  }
}

void Replacement::add_index(const Index& index, const Twins& twins) {
  // A partitioned index within another comes back by itself.
  if (index.table->partitioned && index.attached) {
    return;
  }
  const std::string what = "index " + shown(index.name) + " on " + shown(index.table->table_name());
  if (!uses_.misuse_in(index).empty()) {
    cannot_rebuild(what, index_shape(index.definition),
                   !index.unique && uses_only(index.uses, twins));
    return;
  }
  if (!index.valid) {
    obstacles_.push_back(what + " is invalid");
    return;
  }
  if (index.timing != Timing::immediate && !index.attached && !is_in_place(*index.table)) {
    warnings_.push_back("the copy of the deferrable constraint " + shown(index.name) +
                        " is checked at once, from when it is built until the step ends");
  }
  indexes_.push_back(
      {&index, copy_on_twins(catalog_, migration_, index, adapted(index.definition, twins))});
}

void Replacement::add_check(const schema::Check& check, const Twins& twins) {
  const TableName table = check.table->table_name();
  if (!uses_.misuse_in(check).empty()) {
    cannot_rebuild("constraint " + shown(check.name) + " on " + shown(table), check.definition,
                   uses_only(check.uses, twins) && outlasts_swap(check));
    return;
  }
  const std::string definition =
      on_new_columns(adapted(check.definition, twins), migration_, catalog_.root(table));
  const std::string name = scratch_name(migration_, table, check.name + definition);
  checks_.push_back({&check, {table, name, definition, check.valid}});
}

void Replacement::cannot_rebuild(const std::string& what, const std::string& definition,
                                 bool /*may_go*/) {
  obstacles_.push_back(what + " uses a key in a way that a UUID has no match for: " + definition);
}

}  // namespace idmill::db::migrate::postgresql
