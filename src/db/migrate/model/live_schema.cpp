#include "db/migrate/model/live_schema.hpp"

#include <array>

#include "db/migrate/model/refusal.hpp"

namespace idmill::db::migrate {

LiveSchema::LiveSchema(Connection& open, const Options& given, const schema::Scope& scope)
    : connection(open), options(given), schema(schema::read_schema(open, scope)) {}

const Table& LiveSchema::table(const TableName& name) const {
  const Table* found = schema.find(name);
  if (!found) {
    refuse(Code::not_found, "there is no table " + shown(name));
  }
  return *found;
}

const Column& LiveSchema::column(const TableName& name, const std::string& column_name) const {
  const Column* found = table(name).find(column_name);
  if (!found) {
    refuse(Code::not_found, "there is no column " + shown(name, column_name));
  }
  return *found;
}

TableName LiveSchema::root(const TableName& name) const {
  const Table* top = schema.find(name);
  while (top && !top->above.empty()) {
    top = top->above[0];
  }
  return top ? top->table_name() : name;
}

ColumnName LiveSchema::find_column(const std::string& option, const std::string& spelling) const {
  Strings parts = parts_of(spelling);
  if (parts.size() < 2) {
    refuse(Code::bad_option, option + " takes TABLE.COLUMN, not " + spelling);
  }
  const std::string last = parts.back();
  parts.pop_back();
  const Strings spelled = each(parts, [](const std::string& part) { return shown(part); });
  const TableName top = root(table_named(join(spelled, ".")));
  return {top, column(top, column_named(table(top), shown(last))).name};
}

bool is_bigint(const Column& column) {
  return is_plain_integer(column) && column.type.starts_with("bigint");
}

bool is_plain_integer(const Column& column) {
  constexpr auto types = std::to_array<std::string_view>(
      {"tinyint", "smallint", "mediumint", "int", "integer", "bigint"});
  return contains(types, column.type.substr(0, column.type.find_first_of("( ")));
}

}  // namespace idmill::db::migrate
