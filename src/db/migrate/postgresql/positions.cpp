#include "db/migrate/postgresql/positions.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <iterator>

#include "db/migrate/postgresql/positional_sql.hpp"
#include "db/migrate/postgresql/sql.hpp"
#include "db/migrate/survey/program_uses.hpp"
#include "db/sql/lexer.hpp"

namespace idmill::db::migrate::postgresql {
namespace {

/// The columns of a table or of one below it, with the twins that `expand` has yet to add, and
/// under the names that they have before a retype's `switch`.
Strings stored_order(const Catalog& catalog, const Migration& migration, const Table& part) {
  const TableName table = catalog.root(part.table_name());
  Strings names = each(part.columns, &Column::name);
  for (const auto& [column, twin] : twins_in_order(catalog, migration, table)) {
    add_once(names, twin);
    for (std::string& name : names) {
      if (migration.is_swapped() && (name == column || name == twin)) {
        name = name == column ? twin : column;
      }
    }
  }
  return names;
}

/// The sentence for a table or for one below it, which may have an order of its own. Empty if no
/// column moves.
std::string move_in(const Catalog& catalog, const Migration& migration, const Table& part) {
  const TableName table = catalog.root(part.table_name());
  if (migration.is_in_place(table)) {
    return {};
  }
  Strings before = stored_order(catalog, migration, part);
  Strings after = before;
  for (const std::string& twin : migration.added_to(table)) {
    std::erase(before, twin);
  }
  for (const auto& [column, twin] : migration.replaced_in(table)) {
    std::erase(after, column);
    std::ranges::replace(after, twin, migration.keeps_names() ? column : twin);
  }
  const auto moved = std::ranges::find_if(before, [&](const std::string& name) {
    const auto place = std::ranges::find(after, name);
    return place != after.end() &&
           place - after.begin() != std::ranges::find(before, name) - before.begin();
  });
  return moved == before.end()
             ? ""
             : shown(part.table_name(), *moved) + " moves: the columns will be " +
                   join(each(after, [](const std::string& name) { return shown(name); }), ", ");
}

TableNames moving_tables(const Catalog& catalog, const Migration& migration) {
  TableNames moving;
  for (const TableName& table : migration.tables()) {
    for (const Table* part : catalog.table(table).tree()) {
      if (!move_in(catalog, migration, *part).empty()) {
        moving.push_back(part->table_name());
      }
    }
  }
  return moving;
}

/// Those that have twins or will get them, with the tables below.
TableNames tables_with_twins(const Catalog& catalog, const Migration& migration,
                             bool only_unexpanded) {
  TableNames tables;
  for (const TableName& table : migration.tables()) {
    const bool lacks_twin = std::ranges::any_of(migration.added_to(table), [&](const auto& twin) {
      return catalog.schema.find(table, twin) == nullptr;
    });
    if (!migration.is_in_place(table) && (lacks_twin || !only_unexpanded)) {
      std::ranges::transform(catalog.table(table).tree(), std::back_inserter(tables),
                             &Table::table_name);
    }
  }
  return tables;
}

Bindings bindings_for(const TableNames& moving) {
  return {{"tables", literals(each(moving, [](const TableName& one) { return quote(one); }))}};
}

Strings positional_functions(const Catalog& catalog, const Migration& migration,
                             const TableNames& moving, ColumnChange change) {
  if (moving.empty()) {
    return {};
  }
  const ProgramUses uses(catalog.session.catalog(), migration, sql::Dialect::postgresql);
  Strings found;
  for (const Row& row : catalog.session.read("function_texts", {}, bindings_for(moving))) {
    const Program program{.title = row[0].text(), .name = row[1].text()};
    const Receiver other = row[5].boolean() ? Receiver::fixed_columns : Receiver::none;
    TableNames tables = moving;
    for (const Value& rows : {row[7], row[8]}) {
      append(tables, rows.is_null() ? TableNames() : TableNames{{"", rows.text()}});
    }
    const std::string excerpt =
        positional_statement({.text = row[2].text(),
                              .receiver = row[4].boolean() ? Receiver::moving_row : other,
                              .ends_with_result = row[3].boolean(),
                              .has_moving_rows = row[6].boolean(),
                              .runs_strings = !row[3].boolean()},
                             tables, change);
    if (!excerpt.empty() && !uses.is_checked(program)) {
      found.push_back(
          obstacle_from(program, "goes by position (" + excerpt + "): name the columns"));
    }
  }
  return found;
}

Strings positional_rules(Session& session, const TableNames& moving) {
  Strings found;
  for (const Row& row : session.read("rule_texts", {}, bindings_for(moving))) {
    if (const std::string excerpt = positional_statement({row[1].text()}, moving);
        !excerpt.empty()) {
      found.push_back(fmt::format("{} goes by position ({}): change it", row[0].text(), excerpt));
    }
  }
  return found;
}

/// What pg_stat_statements has recorded. `unread` says why that is not all.
Rows recorded_statements(Session& session, std::string& unread) {
  const Strings schemas = session.read_list("statement_statistics_schema", {});
  if (schemas.empty()) {
    unread = "pg_stat_statements is not installed in this database";
    return {};
  }
  try {
    return session.read("recorded_statements", {},
                        {{"schema", schemas[0]}, {"schema_name", literal(schemas[0])}});
  } catch (const DatabaseError& error) {
    // Its library is not loaded, or this role may not use it.
    if (error.sqlstate() != "55000" && error.sqlstate() != "42501") {
      throw;
    }
    unread = std::string("pg_stat_statements could not be read: ") + error.what();
    return {};
  }
}

PositionalStatements positional_records(Session& session, const TableNames& moving) {
  PositionalStatements records;
  std::string why;
  for (const Row& row : recorded_statements(session, why)) {
    const sql::Token first = sql::Lexer(row[0].text(), sql::Dialect::postgresql).next();
    if (row[0].is_null() || row[1].is_null()) {
      why = "pg_stat_statements hides other roles' statements: GRANT pg_read_all_stats to this one";
      continue;
    }
    // What a CREATE made is judged as it is today.
    const std::string excerpt =
        first.is("create")
            ? ""
            : positional_statement({.text = row[0].text(), .runs_strings = first.is("do")}, moving);
    if (!excerpt.empty()) {
      records.found.push_back(
          fmt::format("pg_stat_statements shows SQL that goes by position ({}): name the columns. "
                      "Once nothing sends it, have an administrator run SELECT {}",
                      excerpt, row[1].text()));
    }
  }
  if (!why.empty()) {
    records.unread =
        "the application's statements were not all searched for SQL that goes by "
        "position, because " +
        why;
  }
  return records;
}

}  // namespace

std::vector<std::pair<std::string, std::string>> twins_in_order(const Catalog& catalog,
                                                                const Migration& migration,
                                                                const TableName& table) {
  const Twins twins = migration.twins_in(table);
  std::vector<std::pair<std::string, std::string>> ordered;
  for (const Column& column : catalog.table(table).columns) {
    if (const auto pair = twins.find(column.name); pair != twins.end()) {
      ordered.emplace_back(*pair);
    }
  }
  return ordered;
}

std::optional<std::ptrdiff_t> places_before_late_columns(const Catalog& catalog,
                                                         const Migration& migration,
                                                         const Table& part) {
  const TableName table = catalog.root(part.table_name());
  if (migration.is_in_place(table)) {
    return std::nullopt;
  }
  const Strings twins = migration.added_to(table);
  const auto is_twin = [&](const std::string& name) { return contains(twins, name); };
  const Strings names = stored_order(catalog, migration, part);
  const auto first = std::ranges::find_if(names, is_twin);
  if (std::all_of(first, names.end(), is_twin)) {
    return std::nullopt;
  }
  return first - names.begin();
}

Strings moved_columns(const Catalog& catalog, const Migration& migration) {
  Strings moves;
  for (const TableName& table : migration.tables()) {
    for (const Table* part : catalog.table(table).tree()) {
      if (std::string move = move_in(catalog, migration, *part); !move.empty()) {
        moves.push_back(std::move(move));
        break;
      }
    }
  }
  return moves;
}

Strings functions_that_spread_twins(const Catalog& catalog, const Migration& migration) {
  return positional_functions(catalog, migration, tables_with_twins(catalog, migration, true),
                              ColumnChange::added);
}

Strings functions_that_fill_twins(const Catalog& catalog, const Migration& migration) {
  return positional_functions(catalog, migration, tables_with_twins(catalog, migration, false),
                              ColumnChange::exchanged);
}

PositionalStatements find_positional_statements(const Catalog& catalog,
                                                const Migration& migration) {
  const TableNames moving = moving_tables(catalog, migration);
  if (moving.empty()) {
    return {};
  }
  PositionalStatements all = positional_records(catalog.session, moving);
  append(all.found, positional_functions(catalog, migration, moving, ColumnChange::moved));
  append(all.found, positional_rules(catalog.session, moving));
  return all;
}

}  // namespace idmill::db::migrate::postgresql
