#include "db/schema/catalog.hpp"

#include <algorithm>
#include <array>
#include <utility>

namespace idmill::db::schema {

Table& Catalog::add_table(const TableName& name) {
  const std::string prefix = name.schema.empty() ? "" : connection_.quote_name(name.schema) + ".";
  Table& table = schema_.tables[name];
  table.schema = name.schema;
  table.name = name.name;
  table.sql = prefix + connection_.quote_name(name.name);
  return table;
}

Column& Catalog::add_column(Table& table, const std::string& name) {
  Column& column = table.columns.emplace_back(Column{&table, name, connection_.quote_name(name)});
  columns_[{&table, name}] = &column;
  return column;
}

Table* Catalog::find(const TableName& name) {
  const auto found = schema_.tables.find(name);
  return found == schema_.tables.end() ? nullptr : &found->second;
}

Column* Catalog::find(const Table& table, const std::string& column) {
  const auto found = columns_.find({&table, column});
  return found == columns_.end() ? nullptr : found->second;
}

Column* Catalog::edit(const Column* column) {
  return column ? find(*column->table, column->name) : nullptr;
}

void Catalog::mark_columns(const Index& index) {
  for (std::size_t i = 0; index.valid && i < index.columns.size(); ++i) {
    Column* column = edit(index.columns[i]);
    if (!column) {
      continue;
    }
    column->key |= index.unique && !index.attached;
    column->unique |= index.unique && !index.partial && index.columns.size() == 1;
    column->primary = index.primary ? i + 1 : column->primary;
    if (i == 0 && index.ordered && !index.partial && (index.primary || !column->ordered_by)) {
      column->ordered_by = &index;
    }
  }
}

void Catalog::mark_columns(const ForeignKey& key) {
  find(key.table->table_name())->foreign_keys.push_back(&key);
  for (std::size_t i = 0; i < key.columns.size(); ++i) {
    Column* child = edit(key.columns[i]);
    Column* parent = edit(key.parent_columns[i]);
    for (Column* column : {child, parent}) {
      if (column && (column->foreign_keys.empty() || column->foreign_keys.back() != &key)) {
        column->key = true;
        column->foreign_keys.push_back(&key);
      }
    }
    if (child && parent && child != parent && std::ranges::count(child->parents, parent) == 0) {
      child->parents.push_back(parent);
      parent->children.push_back(child);
    }
  }
}

Schema Catalog::finish() && {
  for (const auto& [name, table] : schema_.tables) {
    for (const Index& index : table.indexes) {
      mark_columns(index);
    }
  }
  for (const ForeignKey& key : schema_.foreign_keys) {
    mark_columns(key);
  }
  return std::move(schema_);
}

void hold_bits(Column& column, int bits, bool is_unsigned) {
  column.holds = Holds::integer;
  column.most = (Whole{1} << (is_unsigned ? bits : bits - 1)) - 1;
  column.least = is_unsigned ? 0 : -column.most - 1;
}

void hold_digits(Column& column, int digits) {
  column.holds = Holds::integer;
  column.most = 0;
  for (int i = 0; i < digits; ++i) {
    column.most = std::min(column.most * 10 + 9, whole_max);
  }
  column.least = -column.most;
}

void hold_approximately(Column& column, int bits) {
  column.holds = Holds::approximate;
  column.most = Whole{1} << bits;
  column.least = -column.most;
}

Action action_named(std::string_view words) {
  constexpr auto by_action = std::to_array<std::string_view>(
      {"NO ACTION", "RESTRICT", "CASCADE", "SET NULL", "SET DEFAULT"});
  for (std::size_t i = 0; i < by_action.size(); ++i) {
    if (words.starts_with(by_action[i])) {
      return static_cast<Action>(i);
    }
  }
  return Action::no_action;
}

}  // namespace idmill::db::schema
