#include <fmt/core.h>
#include <sqlite3.h>

#include <algorithm>
#include <map>

#include "db/audit/schema.hpp"
#include "storage/engines.hpp"

namespace idmill::db::auditing {
namespace {

std::string sqlite_folded(std::string name) {
  std::ranges::transform(name, name.begin(), detail::ascii_lower);
  return name;
}

/// A foreign key may spell names in any case.
Column* find_sqlite_column(Table& table, const std::string& name) {
  const auto found = std::ranges::find(table.columns, sqlite_folded(name),
                                       [](const Column& each) { return sqlite_folded(each.name); });
  return found == table.columns.end() ? nullptr : &*found;
}

void read_sqlite_columns(Connection& connection, Table& table) {
  for (const Row& row : connection.query(
           "SELECT name, type, `notnull`, pk, hidden FROM pragma_table_xinfo(?)", {table.name})) {
    Column& column = add_column(connection, table, row[0].text());
    column.type = row[1].text();
    column.holds = Holds::anything;
    column.nullable = !row[2].boolean();
    column.primary = static_cast<std::size_t>(row[3].integer());
    column.key = column.primary != 0;
    column.generated = row[4].integer() != 0;
    const char* collation = nullptr;
    sqlite3_table_column_metadata(static_cast<sqlite3*>(connection.native_handle()), "main",
                                  table.name.c_str(), column.name.c_str(), nullptr, &collation,
                                  nullptr, nullptr, nullptr);
    column.collation = collation ? collation : "BINARY";
    column.ignores_case = detail::collation_ignores_case(column.collation);
  }
}

/// Returns whether the primary key has an index, which a rowid does not.
bool read_sqlite_indexes(Connection& connection, Table& table) {
  enum : std::size_t { name, place, collation, unique, partial, primary, width };
  bool primary_indexed = false;
  for (const Row& row :
       connection.query("SELECT c.name, c.seqno, c.coll, i.`unique`, i.partial, i.origin = 'pk', "
                        "count(*) OVER (PARTITION BY i.name) "
                        "FROM pragma_index_list(?) i, pragma_index_xinfo(i.name) c WHERE c.key",
                        {table.name})) {
    primary_indexed |= row[primary].boolean();
    Column* column = row[name].is_null() ? nullptr : table.find(row[name].text());
    if (!column) {
      continue;
    }
    if (row[unique].boolean()) {
      column->key = true;
      column->unique |= row[width].integer() == 1;
      if (detail::collation_ignores_case(row[collation].text())) {
        column->collation = row[collation].text();
        column->ignores_case = true;
      }
    }
    if (row[place].integer() == 0 && !row[partial].boolean()) {
      column->index =
          Index{"t." + column->sql + " COLLATE " + connection.quote_name(row[collation].text())};
    }
  }
  return primary_indexed;
}

void read_sqlite_rowid(Connection& connection, Schema& schema, Table& table, bool primary_indexed) {
  for (const char* name : {"oid", "_rowid_", "rowid"}) {
    table.rowid = find_sqlite_column(table, name) ? table.rowid : name;
  }
  const auto alias = std::ranges::find(table.columns, 1U, &Column::primary);
  if (primary_indexed || alias == table.columns.end()) {
    return;
  }
  hold_bits(*alias, 64);
  alias->unique = true;
  table.rowid = alias->sql;
  // Only AUTOINCREMENT can run out. A plain rowid, which may hold hashes, then takes free values.
  int auto_increments = 0;
  sqlite3_table_column_metadata(static_cast<sqlite3*>(connection.native_handle()), "main",
                                table.name.c_str(), alias->name.c_str(), nullptr, nullptr, nullptr,
                                nullptr, &auto_increments);
  if (auto_increments == 0) {
    return;
  }
  const std::string reserved =
      "(SELECT seq FROM sqlite_sequence WHERE name = " + connection.quote_text(table.name) + ")";
  schema.counters.push_back({
      .place = alias->place(),
      .column = &*alias,
      .state_query = fmt::format(
          "SELECT max(coalesce((SELECT max({}) FROM {}), 0), coalesce({}, 0)), 1, {:.0f}, 1, 0, 1",
          alias->sql, table.sql, reserved, bigint_max),
  });
}

void read_sqlite_foreign_keys(Connection& connection, Schema& schema, Table& table,
                              const std::map<std::string, Table*>& by_folded_name) {
  for (const Row& row : connection.query(
           "SELECT seq, `table`, `from`, `to` FROM pragma_foreign_key_list(?)", {table.name})) {
    Column* parent = nullptr;
    if (const auto found = by_folded_name.find(sqlite_folded(row[1].text()));
        found != by_folded_name.end()) {
      for (Column& column : found->second->columns) {
        const bool named = row[3].is_null()
                               ? std::cmp_equal(column.primary, row[0].integer() + 1)
                               : sqlite_folded(column.name) == sqlite_folded(row[3].text());
        parent = named ? &column : parent;
      }
    }
    link(schema.foreign_keys.emplace_back(ForeignKey{&table}),
         find_sqlite_column(table, row[2].text()), parent);
  }
}

}  // namespace

void read_sqlite_catalog(Connection& connection, Schema& schema) {
  std::map<std::string, Table*> by_folded_name;
  for (const Row& row :
       connection.query("SELECT name, wr FROM pragma_table_list WHERE schema = 'main' AND "
                        "type = 'table' AND name NOT LIKE 'sqlite!_%' ESCAPE '!'")) {
    Table& table = schema.add_table(connection, "", row[0].text());
    by_folded_name[sqlite_folded(table.name)] = &table;
    read_sqlite_columns(connection, table);
    const bool primary_indexed = read_sqlite_indexes(connection, table);
    table.clustered = row[1].boolean();
    if (!table.clustered) {
      read_sqlite_rowid(connection, schema, table, primary_indexed);
    }
  }
  for (auto& [name, table] : schema.tables) {
    read_sqlite_foreign_keys(connection, schema, table, by_folded_name);
  }
  if (connection.query_value("SELECT 1 FROM sqlite_schema WHERE name = 'sqlite_stat1'").boolean()) {
    for (const Row& row :
         connection.query("SELECT tbl, max(CAST(stat AS INTEGER)) FROM sqlite_stat1 GROUP BY 1")) {
      if (Table* table = schema.find("", row[0].text())) {
        table->rows = static_cast<double>(whole_of(row[1]));
      }
    }
  }
}

}  // namespace idmill::db::auditing
