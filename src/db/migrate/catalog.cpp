#include "db/migrate/catalog.hpp"

#include "db/migrate/definition.hpp"
#include "db/migrate/object_names.hpp"

namespace idmill::db::migrate {
namespace {

Table table_in(const Row& row) { return {row[0].text(), row[1].text()}; }

Timing timing_of(const Value& deferrable, const Value& deferred) {
  if (deferred.boolean()) {
    return Timing::deferred;
  }
  return deferrable.boolean() ? Timing::deferrable : Timing::immediate;
}

}  // namespace

Table find_table(Session& session, const std::string& spelling) {
  Rows rows;
  try {
    rows = session.scan(statement("find_table"), {spelling});
  } catch (const DatabaseError& error) {
    // PostgreSQL 15 fails on a malformed name, where later releases find nothing.
    if (error.sqlstate() != "42602" && error.sqlstate() != "42601") {
      throw;
    }
  }
  if (rows.empty()) {
    refuse("there is no table " + spelling +
           "; spell it as SQL does, such as sales.orders or '\"Order Lines\"'");
  }
  return table_in(rows[0]);
}

TableFacts facts_of(Session& session, const Table& table) {
  const Rows rows = session.read("table", {table.sql()});
  if (rows.empty()) {
    refuse("there is no table " + table.shown());
  }
  return {rows[0][0].boolean(), rows[0][1].text(), rows[0][2].integer()};
}

std::optional<Column> find_column(Session& session, const Table& table, const std::string& name) {
  const Rows rows = session.read("column", {table.sql(), name});
  if (rows.empty()) {
    return std::nullopt;
  }
  const Row& row = rows[0];
  return Column{row[0].text(), row[1].boolean(), row[2].boolean(), row[3].boolean(), row[4].text()};
}

Column column_of(Session& session, const Table& table, const std::string& name) {
  const auto column = find_column(session, table, name);
  if (!column) {
    refuse("there is no column " + table.shown(name));
  }
  return *column;
}

std::vector<Table> tables_in(const Rows& rows) {
  std::vector<Table> tables;
  for (const Row& row : rows) {
    tables.push_back(table_in(row));
  }
  return tables;
}

std::vector<Table> leaves_of(Session& session, const Table& table) {
  return tables_in(session.read("leaves", {table.sql()}));
}

std::vector<ForeignKey> integer_foreign_keys(Session& session, const State& state) {
  return foreign_keys_to(session, state.parent, state.key);
}

std::vector<ForeignKey> foreign_keys_to(Session& session, const Table& table,
                                        const std::string& column) {
  std::vector<ForeignKey> keys;
  for (const Row& row : session.read("foreign_keys", {table.sql(), column})) {
    keys.push_back({.table = table_in(row),
                    .column = row[2].text(),
                    .name = row[3].text(),
                    .definition = without_not_valid(row[4].text()),
                    .valid = row[5].boolean(),
                    .comment = row[8].text(),
                    .timing = timing_of(row[6], row[7])});
  }
  return keys;
}

Index primary_key_of(Session& session, const State& state) {
  for (const Index& index : indexes_on(session, state.parent, {state.key, state.id})) {
    if (index.primary) {
      return index;
    }
  }
  refuse("the primary key of " + state.parent.shown() + " is no longer on " + shown(state.key) +
         " or " + shown(state.id));
}

std::vector<Index> indexes_on(Session& session, const Table& table, const Strings& columns) {
  std::vector<Index> indexes;
  for (const Row& row : session.read("indexes", {table.sql()}, {{"columns", literals(columns)}})) {
    indexes.push_back({.table = table_in(row),
                       .name = row[2].text(),
                       .shape = index_shape(row[3].text()),
                       .unique = row[4].boolean(),
                       .primary = row[5].boolean(),
                       .constraint = row[6].text(),
                       .timing = timing_of(row[7], row[8]),
                       .tablespace = row[9].text(),
                       .partitioned = row[10].boolean(),
                       .attached = row[11].boolean(),
                       .valid = row[12].boolean(),
                       .replica_identity = row[13].boolean(),
                       .clustered = row[14].boolean(),
                       .comment = row[15].text(),
                       .constraint_comment = row[16].text()});
  }
  return indexes;
}

std::vector<Check> checks_on(Session& session, const Table& table, const Strings& columns) {
  std::vector<Check> checks;
  for (const Row& row : session.read("checks", {table.sql()}, {{"columns", literals(columns)}})) {
    checks.push_back({table_in(row), row[2].text(), without_not_valid(row[3].text()),
                      row[4].boolean(), row[5].text()});
  }
  return checks;
}

std::vector<Trigger> user_triggers(Session& session, const State& state, const Table& table) {
  std::vector<Trigger> triggers;
  const Words words{{"columns", literals(state.uuids_in(table))}};
  for (const Row& row : session.read("user_triggers", {table.sql()}, words)) {
    triggers.push_back({table_in(row), row[2].text(), row[3].text(), row[4].text(), row[5].text(),
                        row[6].boolean(), row[7].boolean()});
  }
  return triggers;
}

Strings obstacles_to_dropping(Session& session, const State& state, const Table& table,
                              const Strings& columns, const Strings& expected) {
  Strings triggers = parent_triggers(state);
  for (const Link& link : state.links) {
    append(triggers, link_triggers(link));
  }
  Strings tables;
  for (const Table& each : state.tables()) {
    tables.push_back(each.sql());
  }
  return session.read_list("obstacles", {table.sql(), state.parent.sql()},
                           {{"columns", literals(columns)},
                            {"tables", literals(tables)},
                            {"triggers", literals(triggers)},
                            {"expected", literals(expected)}});
}

}  // namespace idmill::db::migrate
