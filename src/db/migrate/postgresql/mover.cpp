#include "db/migrate/postgresql/mover.hpp"
#include "db/migrate/postgresql/filling.hpp"
#include "db/migrate/postgresql/guards.hpp"
#include "db/migrate/postgresql/late_columns.hpp"
#include "db/migrate/postgresql/object_names.hpp"
#include "db/migrate/postgresql/positions.hpp"
#include "db/migrate/postgresql/replacement.hpp"
#include "db/migrate/postgresql/sql.hpp"

namespace idmill::db::migrate::postgresql {

void PostgresqlMover::create_record() {
  check_spread_of_twins();
  const TableName record = state_table(draft_.migration.chosen.at(0));
  draft_.commit("record the migration", {},
                {statement("create_state", draft_.private_table(record))});
}

Strings PostgresqlMover::triggers_to_guard() {
  const Silencing silencing = choose_silencing(draft_.catalog, draft_.migration);
  return silencing.needs_guards() ? silencing.names() : Strings();
}

void PostgresqlMover::restore_triggers() {
  postgresql::restore_triggers(draft_, guarded_tables(draft_.catalog, draft_.migration));
}

void PostgresqlMover::catch_up() {
  draft_.finish_keys();
  while (!draft_.migration.postgresql.unfilled_views.empty()) {
    const TableName view = draft_.migration.postgresql.unfilled_views.front();
    std::erase(draft_.migration.postgresql.unfilled_views, view);
    draft_.add("refresh " + shown(view), Online{{"REFRESH MATERIALIZED VIEW " + quote(view)}, true},
               statement("view_is_filled", {{"view", literal(view)}}));
    draft_.store_state();
  }
  const TableNames tables = draft_.migration.tables();
  for (const Row& row : draft_.session.read("tables_with_statistics")) {
    if (const TableName table = table_in(row); contains(tables, draft_.catalog.root(table))) {
      draft_.add("analyze " + shown(table) + ", if its statistics were made again",
                 Online{{"ANALYZE " + quote(table)}},
                 statement("statistics_are_analysed", {{"table", literal(table)}}));
    }
  }
}

Strings PostgresqlMover::drift() {
  Strings drift = draft_.migration.past_return() ? Strings() : unguarded_late_columns(draft_);
  for (const ColumnName& name :
       draft_.migration.past_return() ? Columns() : draft_.migration.replaced_columns()) {
    if (!stray_grants(draft_.catalog, draft_.migration, name).empty()) {
      drift.push_back(
          "the twin of " + shown(name.table, name.column) + " has a grant that the column lacks" +
          (draft_.migration.keeps_names() ? ": the next step revokes it" : ": make them alike"));
    }
  }
  return drift;
}

Strings PostgresqlMover::damage() {
  if (draft_.migration.past_return()) {
    return {};
  }
  Strings faults = tables_are_writable().faults;
  for (const std::string& query : triggers_are_at_work().queries) {
    for (const Row& row : draft_.session.scan(query)) {
      append(faults, row.at(1).boolean() ? Strings{row.at(0).text()} : Strings());
    }
  }
  return faults;
}

Strings PostgresqlMover::moved_columns() {
  return postgresql::moved_columns(draft_.catalog, draft_.migration);
}

Strings PostgresqlMover::positional_statements() {
  const PositionalStatements statements =
      find_positional_statements(draft_.catalog, draft_.migration);
  if (!statements.unread.empty()) {
    draft_.plan.notes.push_back(statements.unread);
  }
  return statements.found;
}

// Where the twin's name will last, the user may have meant a grant for the twin alone.
void PostgresqlMover::follow_grants() {
  const Migration& migration = draft_.migration;
  Strings statements;
  for (const auto& [table, column] : migration.replaced_columns()) {
    const std::string twin = migration.twins_in(table).at(column);
    if (draft_.catalog.schema.find(table, twin) != nullptr &&
        contains(migration.added_to(table), twin)) {
      append(statements, migration.keeps_names()
                             ? stray_grants(draft_.catalog, migration, {table, column})
                             : Strings());
      append(statements, draft_.catalog.protections_like(table, column, twin));
    }
  }
  if (!statements.empty()) {
    draft_.change("give the twins the grants that their columns have now", {}, statements);
  }
}

Proof PostgresqlMover::tables_are_writable() const {
  Proof writable{.code = Code::unsupported_schema};
  for (const TableName& table : draft_.migration.tables()) {
    append(writable.faults, backfill_refusals(draft_.session, table));
  }
  return writable;
}

Proof PostgresqlMover::triggers_are_at_work() const {
  Proof proof;
  for (const auto& [table, triggers] : needed_triggers(draft_.migration)) {
    proof.queries.push_back(statement("trigger_proof", {{"relation", literal(table)},
                                                        {"name", literal(shown(table))},
                                                        {"triggers", literals(triggers)}}));
  }
  return proof;
}

void PostgresqlMover::check_spread_of_twins() {
  if (const Strings faults = functions_that_spread_twins(draft_.catalog, draft_.migration);
      !faults.empty()) {
    draft_.add("check that no function copies whole rows",
               Proof{.code = Code::dependent_objects,
                     .headline = "cannot expand while these would copy the twins to another table",
                     .faults = faults});
  }
}

Strings PostgresqlMover::add_twin(const TableName& table, const std::string& column,
                                  const std::string& twin) const {
  Strings statements{
      alter(table, "ADD COLUMN " + quote(twin) + " " + twin_type(draft_.migration.kind))};
  append(statements, draft_.catalog.protections_like(table, column, twin));
  return statements;
}

void PostgresqlMover::drop_twins(const TableName& table, const Strings& first,
                                 const Strings& twins) {
  Strings statements = draft_.drop_scratch(table);
  append(statements, first);
  for (const std::string& twin : twins) {
    statements.push_back(alter(table, "DROP COLUMN IF EXISTS " + quote(twin)));
  }
  if (!statements.empty()) {
    draft_.commit("drop the twins of " + shown(table), {{table}}, statements);
  }
}

bool PostgresqlMover::was_dropped(const ColumnName& name, const std::string& twin, bool expanded,
                                  const std::string& function) {
  const schema::Schema& schema = draft_.catalog.schema;
  if (schema.find(name.table, name.column)) {
    return false;
  }
  const std::string title =
      schema.find(name.table) ? shown(name.table, name.column) : shown(name.table);
  if (draft_.session.read_value("function_is_used", {function + "()"}).boolean()) {
    refuse(Code::schema_changed, title + " was renamed or moved during the migration: undo that");
  }
  if (expanded && schema.find(name.table, twin)) {
    refuse(
        Code::schema_changed,
        title + " was dropped, so only " + shown(twin) +
            " links its rows. To keep that column, rename it until the migration ends; or drop it");
  }
  unchoose_if_dropped(name.table);
  draft_.plan.notes.push_back(title + " was dropped" +
                              (draft_.migration.is_in_place(name.table) ? " or renamed" : "") +
                              ", and is no longer part of the migration");
  std::erase_if(draft_.migration.postgresql.unfinished_keys, [&](const SavedKey& key) {
    return key.table == name.table && !schema.find(key.table, key.columns.at(0));
  });
  return true;
}

// The first table stays, because the state and the migration's objects are named after it.
void PostgresqlMover::unchoose_if_dropped(const TableName& table) {
  if (table != draft_.migration.chosen[0] && !draft_.catalog.schema.find(table)) {
    std::erase(draft_.migration.chosen, table);
  }
}

void PostgresqlMover::close_own_tables(const TableNames& maps) {
  TableNames tables{state_table(draft_.migration.chosen[0])};
  append(tables, maps);
  if (draft_.roles.at("strangers") != "PUBLIC") {
    draft_.change("keep the migration's tables private", {}, each(tables, [&](const auto& table) {
                    return statement("keep_private", draft_.private_table(table));
                  }));
  }
}

}  // namespace idmill::db::migrate::postgresql
