#include "db/audit/schema.hpp"

#include <algorithm>
#include <cmath>
#include <cstdlib>

namespace idmill::db::auditing {

Place Column::place() const { return {table->schema, table->name, name}; }

Column* Table::find(std::string_view column_name) {
  const auto found = std::ranges::find(columns, column_name, &Column::name);
  return found == columns.end() ? nullptr : &*found;
}

Table& Schema::add_table(const Connection& connection, const std::string& schema,
                         const std::string& name) {
  const std::string prefix = schema.empty() ? "" : connection.quote_name(schema) + ".";
  return tables
      .try_emplace({schema, name}, Table{schema, name, prefix + connection.quote_name(name)})
      .first->second;
}

Table* Schema::find(const std::string& schema, const std::string& table) {
  const auto found = tables.find({schema, table});
  return found == tables.end() ? nullptr : &found->second;
}

Column* Schema::find(const std::string& schema, const std::string& table, std::string_view column) {
  Table* found = find(schema, table);
  return found ? found->find(column) : nullptr;
}

Column& add_column(const Connection& connection, Table& table, const std::string& name) {
  return table.columns.emplace_back(Column{&table, name, connection.quote_name(name)});
}

void link(ForeignKey& key, Column* child, Column* parent) {
  for (Column* column : {child, parent}) {
    if (column) {
      column->key = true;
      column->foreign_keys.push_back(&key);
    } else {
      key.definition.clear();
    }
  }
  if (child && parent && child != parent) {
    child->parents.push_back(parent);
    parent->children.push_back(child);
  }
}

void hold_bits(Column& column, int bits, bool is_unsigned) {
  column.holds = Holds::integer;
  column.most = std::ldexp(1.0L, is_unsigned ? bits : bits - 1) - 1;
  column.least = is_unsigned ? 0 : -column.most - 1;
}

void hold_digits(Column& column, int digits) {
  column.holds = Holds::integer;
  column.most = std::pow(10.0L, digits) - 1;
  column.least = -column.most;
}

Whole whole_of(const Value& value) { return std::strtold(value.text().c_str(), nullptr); }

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

}  // namespace idmill::db::auditing
