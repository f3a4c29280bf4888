#include <fmt/core.h>
#include <sqlite3.h>

#include <algorithm>
#include <map>
#include <utility>

#include "db/schema/catalog.hpp"
#include "storage/engines.hpp"
#include "text/lowered.hpp"

namespace idmill::db::schema {
namespace {

/// A foreign key may spell names in any case.
const Column* find_sqlite_column(const Table& table, const std::string& name) {
  const auto found =
      std::ranges::find(table.columns, detail::lowered(name),
                        [](const Column& each) { return detail::lowered(each.name); });
  return found == table.columns.end() ? nullptr : &*found;
}

class SqliteCatalog {
 public:
  SqliteCatalog(Connection& connection, Catalog& catalog)
      : connection_(connection), catalog_(catalog) {}

  void read() {
    for (const Row& row :
         connection_.query("SELECT name, wr FROM pragma_table_list WHERE schema = 'main' AND "
                           "type = 'table' AND name NOT LIKE 'sqlite!_%' ESCAPE '!'")) {
      Table& table = catalog_.add_table({"", row[0].text()});
      by_folded_name_[detail::lowered(table.name)] = &table;
      table.clustered = row[1].boolean();
      read_columns(table);
      read_indexes(table);
      if (!table.clustered) {
        find_rowid(table);
      }
    }
    for (const auto& [name, table] : catalog_.schema().tables) {
      read_foreign_keys(table);
    }
    read_definitions();
    read_sizes();
  }

 private:
  void read_columns(Table& table) {
    for (const Row& row : connection_.query(
             "SELECT name, type, `notnull`, pk, hidden, dflt_value FROM pragma_table_xinfo(?)",
             {table.name})) {
      Column& column = catalog_.add_column(table, row[0].text());
      column.type = row[1].text();
      column.base_type = detail::lowered(column.type.substr(0, column.type.find('(')));
      column.holds = Holds::anything;
      column.nullable = !row[2].boolean();
      column.primary = static_cast<std::size_t>(row[3].integer());
      column.key = column.primary != 0;
      column.generated = row[4].integer() != 0;
      column.default_value = row[5].text();
      const char* collation = nullptr;
      int auto_increments = 0;
      sqlite3_table_column_metadata(static_cast<sqlite3*>(connection_.native_handle()), "main",
                                    table.name.c_str(), column.name.c_str(), nullptr, &collation,
                                    nullptr, nullptr, &auto_increments);
      column.collation = collation ? collation : "BINARY";
      column.ignores_case = detail::collation_ignores_case(column.collation);
      column.identity = auto_increments != 0 ? Identity::by_default : Identity::none;
    }
  }

  void read_indexes(Table& table) {
    enum : std::size_t { index_name, name, place, collation, unique, partial, primary };
    for (const Row& row : connection_.query(
             "SELECT i.name, c.name, c.seqno, c.coll, i.`unique`, i.partial, i.origin = 'pk' "
             "FROM pragma_index_list(?) i, pragma_index_xinfo(i.name) c WHERE c.key ORDER BY 1, 3",
             {table.name})) {
      if (row[place].integer() == 0) {
        table.indexes.push_back({.table = &table,
                                 .name = row[index_name].text(),
                                 .unique = row[unique].boolean(),
                                 .primary = row[primary].boolean(),
                                 .partial = row[partial].boolean(),
                                 .ordered = true,
                                 .collation = row[collation].text()});
      }
      Index& index = table.indexes.back();
      Column* column = row[name].is_null() ? nullptr : catalog_.find(table, row[name].text());
      index.columns.push_back(column);
      if (!column) {
        continue;
      }
      index.uses.push_back(column);
      if (index.unique && detail::collation_ignores_case(row[collation].text())) {
        column->collation = row[collation].text();
        column->ignores_case = true;
      }
    }
  }

  /// A primary key with no index is another name for the rowid.
  void find_rowid(Table& table) {
    for (const char* name : {"oid", "_rowid_", "rowid"}) {
      table.rowid = find_sqlite_column(table, name) ? table.rowid : name;
    }
    const auto alias = std::ranges::find(table.columns, 1U, &Column::primary);
    if (table.primary_index() != nullptr || alias == table.columns.end()) {
      return;
    }
    hold_bits(*alias, 64);
    alias->unique = true;
    table.rowid = alias->sql;
    // Only AUTOINCREMENT can run out. A plain rowid, which may hold hashes, then takes free values.
    if (alias->identity != Identity::none) {
      catalog_.schema().counters.push_back({
          .place = alias->place(),
          .column = &*alias,
          .state_query = fmt::format(
              "SELECT max(coalesce((SELECT max({}) FROM {}), 0), coalesce((SELECT seq FROM "
              "sqlite_sequence WHERE name = {}), 0)), 1, {}, 1, 0, 1, 0, 0",
              alias->sql, table.sql, connection_.quote_text(table.name), bigint_max),
      });
    }
  }

  /// A foreign key that names no columns refers to the primary key.
  static const Column* parent_column(const Table& parent, const Value& name, std::size_t place) {
    if (!name.is_null()) {
      return find_sqlite_column(parent, name.text());
    }
    const std::vector<const Column*> key = parent.primary_key();
    return place < key.size() ? key[place] : nullptr;
  }

  void read_foreign_keys(const Table& table) {
    std::list<ForeignKey>& keys = catalog_.schema().foreign_keys;
    for (const Row& row :
         connection_.query("SELECT seq, `table`, `from`, `to`, on_update, on_delete "
                           "FROM pragma_foreign_key_list(?) ORDER BY id, seq",
                           {table.name})) {
      const Table* parent = by_folded_name_[detail::lowered(row[1].text())];
      if (row[0].integer() == 0) {
        keys.push_back({.table = &table,
                        .parent = {"", parent ? parent->name : row[1].text()},
                        .on_update = action_named(row[4].text()),
                        .on_delete = action_named(row[5].text())});
      }
      ForeignKey& key = keys.back();
      key.parent_columns.push_back(parent ? parent_column(*parent, row[3], key.columns.size())
                                          : nullptr);
      key.columns.push_back(find_sqlite_column(table, row[2].text()));
    }
  }

  /// SQLite keeps only the text of a trigger, so that is all that the model has of one.
  void read_definitions() {
    for (const Row& row : connection_.query("SELECT tbl_name, type, name, sql FROM sqlite_schema "
                                            "WHERE type IN ('table', 'trigger') ORDER BY rowid")) {
      Table* table = by_folded_name_[detail::lowered(row[0].text())];
      if (table && row[1].text() == "table") {
        table->definition = row[3].text();
      } else if (table) {
        table->triggers.push_back({table, row[2].text(), row[3].text()});
      }
    }
  }

  void read_sizes() {
    if (connection_.query("SELECT 1 FROM sqlite_schema WHERE name = 'sqlite_stat1'").empty()) {
      return;
    }
    for (const Row& row :
         connection_.query("SELECT tbl, max(CAST(stat AS INTEGER)) FROM sqlite_stat1 GROUP BY 1")) {
      if (Table* table = catalog_.find({"", row[0].text()})) {
        table->rows = static_cast<double>(whole_of(row[1]));
      }
    }
  }

  Connection& connection_;
  Catalog& catalog_;
  std::map<std::string, Table*> by_folded_name_;
};

}  // namespace

void read_sqlite_catalog(Connection& connection, Catalog& catalog) {
  SqliteCatalog(connection, catalog).read();
}

}  // namespace idmill::db::schema
