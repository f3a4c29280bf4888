#include "db/schema/schema.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "db/schema/catalog.hpp"

namespace idmill::db::schema {

Place Column::place() const { return {table->schema, table->name, name}; }

bool ForeignKey::in_sight() const {
  return std::ranges::count(columns, nullptr) + std::ranges::count(parent_columns, nullptr) == 0;
}

const Column* Table::find(std::string_view column_name) const {
  const auto found = std::ranges::find(columns, column_name, &Column::name);
  return found == columns.end() ? nullptr : &*found;
}

const Index* Table::primary_index() const {
  const auto found = std::ranges::find_if(indexes, &Index::primary);
  return found == indexes.end() ? nullptr : &*found;
}

std::vector<const Column*> Table::primary_key() const {
  std::vector<const Column*> key;
  for (const Column& column : columns) {
    if (column.primary != 0) {
      key.push_back(&column);
    }
  }
  std::ranges::sort(key, {}, &Column::primary);
  return key;
}

std::vector<const Table*> Table::tree() const {
  std::vector<const Table*> found{this};
  std::set<const Table*> seen{this};
  for (std::size_t i = 0; i < found.size(); ++i) {
    std::ranges::copy_if(found[i]->below, std::back_inserter(found),
                         [&](const Table* table) { return seen.insert(table).second; });
  }
  return found;
}

const Table* Schema::find(const TableName& table) const {
  const auto found = tables.find(table);
  return found == tables.end() ? nullptr : &found->second;
}

const Column* Schema::find(const TableName& table, std::string_view column) const {
  const Table* found = find(table);
  return found ? found->find(column) : nullptr;
}

Schema read_schema(Connection& connection, const Scope& scope) {
  Catalog catalog(connection);
  if (connection.engine() == Engine::postgresql) {
    read_postgresql_catalog(connection, scope, catalog);
  } else if (connection.engine() == Engine::sqlite) {
    read_sqlite_catalog(connection, catalog);
  } else {
    read_mysql_catalog(connection, scope, catalog);
  }
  return std::move(catalog).finish();
}

CounterState read_state(Connection& connection, const Counter& counter) {
  if (counter.state) {
    return *counter.state;
  }
  const Row row = connection.query(counter.state_query).at(0);
  return {whole_of(row[0]), whole_of(row[1]), whole_of(row[2]), row[3].boolean(),
          row[4].boolean(), whole_of(row[5]), whole_of(row[6]), whole_of(row[7])};
}

std::vector<const Column*> copies_of(const Column& column) {
  const Table* top = column.table;
  const auto has_it = [&](const Table* table) { return table->find(column.name) != nullptr; };
  while (std::ranges::any_of(top->above, has_it)) {
    top = *std::ranges::find_if(top->above, has_it);
  }
  std::vector<const Column*> copies;
  for (const Table* table : top->tree()) {
    if (const Column* copy = table->find(column.name)) {
      copies.push_back(copy);
    }
  }
  return copies;
}

std::string title_of(const Column& column) { return column.table->name + "." + column.name; }

bool try_reading(std::vector<Unread>& unread, const Place& place,
                 const std::function<void()>& read) {
  try {
    read();
    return true;
  } catch (const DatabaseError& error) {
    if (is_connection_failure(error)) {
      throw;
    }
    unread.push_back({place, error.what()});
    return false;
  }
}

}  // namespace idmill::db::schema
