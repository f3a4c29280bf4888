#include <algorithm>
#include <ranges>

#include "db/migrate/postgresql/definition.hpp"
#include "db/migrate/postgresql/object_names.hpp"
#include "db/migrate/postgresql/replacement.hpp"
#include "db/migrate/postgresql/sql.hpp"

namespace idmill::db::migrate::postgresql {

void Replacement::prepare(Draft& draft) const {
  for (const NewIndex& index : indexes_) {
    if (!index.like->table->partitioned && !is_in_place(*index.like->table)) {
      draft.build(index.build);
    }
  }
  std::vector<CheckBuild> checks;
  for (const NewCheck& check : checks_) {
    if (!is_in_place(*check.like->table)) {
      checks.push_back(check.build);
    }
  }
  for (const Column* column : not_null_) {
    const TableName table = column->table->table_name();
    const Twins twins = migration_.replaced_in(catalog_.root(table));
    checks.push_back(draft.not_null_proof(table, twins.at(column->name)));
  }
  // A value with no twin, such as an orphan, could arrive after the verification and be lost.
  for (const auto& [table, column] : migration_.replaced_columns()) {
    if (catalog_.column(table, column).nullable && !migration_.is_in_place(table)) {
      const std::string definition = "CHECK (" + quote(column) + " IS NULL OR " +
                                     quote(migration_.replaced_in(table).at(column)) +
                                     " IS NOT NULL)";
      checks.push_back({table, scratch_name(migration_, table, definition), definition});
    }
  }
  draft.build(checks);
}

/// A digest of what hangs on the old columns. Anything added while the step prepares would vanish.
std::string Replacement::fingerprint() const {
  Strings tables;
  Strings columns;
  for (const auto& [table, column] : migration_.replaced_columns()) {
    for (const Table* part : catalog_.table(table).tree()) {
      tables.push_back(part->sql);
      columns.push_back(column);
    }
  }
  return statement("columns_fingerprint", {{"tables", literals(tables)},
                                           {"columns", literals(columns)},
                                           {"scratch", literal(scratch_prefix(migration_))}});
}

std::string Replacement::lasting_facts(bool before) const {
  Strings relations =
      each(dependents_.objects, [](const Dependent& one) { return quote(one.relation()); });
  Strings tables;
  Strings columns;
  for (const auto& [table, column] : migration_.replaced_columns()) {
    tables.push_back(quote(table));
    columns.push_back(
        before || migration_.keeps_names() ? column : migration_.replaced_in(table).at(column));
  }
  append(relations, tables);
  return statement("lasting_facts", {{"relations", literals(relations)},
                                     {"tables", literals(tables)},
                                     {"columns", literals(columns)},
                                     {"gone", literals(before ? gone_ : Strings())}});
}

Locks Replacement::locks() const {
  Locks locks{migration_.tables()};
  for (const SavedKey& key : keys_) {
    add_once(locks.tables, catalog_.root(key.table));
    add_once(locks.tables, catalog_.root(key.parent));
  }
  for (const Dependent& object : dependents_.objects) {
    // A policy or a rule of another table may read a changed column.
    const bool on_view = std::ranges::any_of(dependents_.objects, [&](const Dependent& other) {
      return other.is_view() && other.relation() == object.relation();
    });
    if (!on_view) {
      add_once(locks.tables, catalog_.root(object.relation()));
    }
  }
  // LOCK TABLE takes no materialized view, and on a view it locks every table below.
  for (const Dependent& view : std::views::reverse(dependents_.objects)) {
    if (view.is_view()) {
      locks.on_views.push_back(alter(view.relation(), "OWNER TO " + quote(view.owner)));
    }
  }
  return locks;
}

Strings Replacement::rename_twins(bool to_old_names) const {
  Strings statements;
  for (const TableName& table : migration_.tables()) {
    for (const auto& [column, twin] : migration_.replaced_in(table)) {
      statements.push_back(to_old_names ? rename_column(table, twin, column)
                                        : rename_column(table, column, twin));
    }
  }
  return statements;
}

Strings Replacement::carry_not_null(const Column& column, bool twin_has_it) const {
  const TableName table = column.table->table_name();
  const std::string twin = migration_.replaced_in(catalog_.root(table)).at(column.name);
  const std::string final_name = migration_.keeps_names() ? column.name : twin;
  const Rows& constraint = catalog_.facts_of("not_null_constraint", table, column.name);
  if (constraint.empty()) {
    return twin_has_it ? Strings() : Strings{alter_column(table, final_name, "SET NOT NULL")};
  }
  const std::string& name = constraint[0][0].text();
  const Rows& present = catalog_.facts_of("not_null_constraint", table, twin);
  if (twin_has_it && present.empty()) {
    return {};  // Only `plan` comes here before `switch`.
  }
  Strings statements{twin_has_it || (!present.empty() && !column.inherited)
                         ? rename_constraint(table, present[0][0].text(), name)
                         : alter(table, "ADD CONSTRAINT " + quote(name) + " NOT NULL " +
                                            quote(final_name) + constraint[0][1].text())};
  append(statements, constraint_comment(table, name, constraint[0][2].text()));
  return statements;
}

Strings Replacement::set_not_null() const {
  Strings statements;
  for (const Column* column : not_null_) {
    append(statements, carry_not_null(*column, false));
  }
  return statements;
}

Strings Replacement::install(const NewIndex& index) const {
  const Index& like = *index.like;
  const TableName& table = index.build.table;
  const std::string constraint = "ADD CONSTRAINT " + quote(like.name) + " ";
  Strings statements;
  if (like.table->partitioned) {
    // It adopts the matching indexes of the partitions.
    const Twins twins =
        migration_.keeps_names() ? Twins() : migration_.replaced_in(catalog_.root(table));
    statements = {
        "SET LOCAL default_tablespace = " + literal(like.tablespace),
        like.constraint.empty()
            ? std::string(like.unique ? "CREATE UNIQUE INDEX " : "CREATE INDEX ") +
                  quote(like.name) + " ON " + quote(table) + " " +
                  on_twins(index_shape(as_it_was(like.definition,
                                                 migration_.postgresql.former_definitions)),
                           twins)
            : alter(table, constraint + on_twins(like.constraint, twins)),
        "SET LOCAL default_tablespace = ''"};
  } else if (like.constraint.empty()) {
    statements = {"ALTER INDEX " + quote(TableName{table.schema, index.build.name}) +
                  " RENAME TO " + quote(like.name)};
  } else {
    statements = {alter(table, constraint + (like.primary ? "PRIMARY KEY" : "UNIQUE") +
                                   " USING INDEX " + quote(index.build.name) + " " +
                                   timing_clause(like.timing))};
  }
  append(statements, index_properties(like, like.name));
  if (contains(like.columns, static_cast<const Column*>(nullptr))) {
    append(statements, catalog_.session.read_list("expression_statistics",
                                                  {quote(TableName{table.schema, like.name})}));
  }
  return statements;
}

Strings Replacement::install() const {
  Strings statements;
  for (const NewIndex& index : indexes_) {
    append(statements, install(index));
  }
  for (const auto& [like, build] : checks_) {
    statements.push_back(rename_constraint(build.table, build.name, like->name));
    append(statements, constraint_comment(build.table, like->name, like->comment));
  }
  // Definitions name the old columns. Once made, they follow a renamed one.
  const bool borrows_names = !migration_.keeps_names() && !dependents_.objects.empty();
  append(statements, borrows_names ? rename_twins(true) : Strings());
  append(statements, dependents_.creations());
  append(statements, borrows_names ? rename_twins(false) : Strings());
  append(statements, migration_.keeps_names() ? recompilations_ : Strings());
  return statements;
}

Change& Replacement::plan(Draft& draft, const Strings& first) const {
  Migration& migration = draft.migration;
  prepare(draft);
  Strings statements{statement("note_facts", {{"facts", lasting_facts(true)}})};
  append(statements, first);
  append(statements, dependents_.drops());
  for (const SavedKey& key : keys_) {
    append(statements, draft.drop_key(key));
  }
  append(statements, extras_);
  append(statements, exchange(draft));
  append(statements, install());
  append(statements, restore_keys(draft));
  for (const TableName& table : migration.tables()) {
    append(statements, draft.drop_scratch(table));
  }
  for (const Dependent& object : dependents_.objects) {
    if (!object.refresh.empty() && !is_large()) {
      statements.push_back(object.refresh);
    } else if (!object.refresh.empty()) {
      add_once(migration.postgresql.unfilled_views, object.relation());
    }
  }
  statements.push_back(
      "DO " + dollar_quoted(statement("compare_facts_body", {{"facts", lasting_facts(false)}})));
  Change& change = draft.commit(migration.is_rekey() ? "put the twins in the place of their columns"
                                                     : "change the type of the columns",
                                locks(), statements);
  change.premise = premise_;
  return change;
}

}  // namespace idmill::db::migrate::postgresql
