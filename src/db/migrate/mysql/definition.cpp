#include "db/migrate/mysql/definition.hpp"

#include <algorithm>

#include "db/migrate/mysql/sql.hpp"
#include "db/schema/mysql_definition.hpp"

namespace idmill::db::migrate::mysql {
namespace {

using schema::definition_after;
using schema::find_words;

void erase_words(std::string& definition, std::string_view words) {
  if (const std::size_t place = find_words(definition, words); place != std::string::npos) {
    definition.erase(place, words.size());
  }
}

}  // namespace

std::string definition_of(const Column& column) {
  return std::string(definition_after(column.table->definition, column.sql));
}

std::string definition_of(const Column& column, bool nullable) {
  std::string definition = definition_of(column);
  erase_words(definition, " NOT NULL");
  erase_words(definition, " DEFAULT NULL");
  return definition.insert(column.type.size(), nullable ? " NULL" : " NOT NULL");
}

bool is_virtual(const Column& column) {
  return column.generated && find_words(definition_of(column), " VIRTUAL") != std::string::npos;
}

std::string shape_of(const Index& index) {
  const std::string head =
      index.primary ? "PRIMARY KEY" : (index.unique ? "UNIQUE KEY " : "KEY ") + quote(index.name);
  return std::string(definition_after(index.table->definition, head));
}

std::string shape_of(const Index& index, const Words& twins) {
  const std::string whole = shape_of(index);
  std::string_view rest = std::string_view(whole).substr(1);
  std::string shape = "(";
  for (const Column* column : index.columns) {
    const std::size_t size = std::min(find_words(rest, ","), find_words(rest, ")")) + 1;
    if (const auto twin = twins.find(column ? column->name : ""); twin != twins.end()) {
      shape.append(quote(twin->second))
          .append(rest.substr(0, size).substr(quote(twin->first).size()));
    } else {
      shape.append(rest.substr(0, size));
    }
    rest.remove_prefix(size);
  }
  return shape.append(rest);
}

std::string actions_of(const schema::ForeignKey& key) {
  const std::size_t start = std::min(find_words(key.definition, " ON DELETE "),
                                     find_words(key.definition, " ON UPDATE "));
  return start == std::string::npos ? "" : key.definition.substr(start);
}

bool has_line(const Table& table, const std::string& start) {
  return !definition_after(table.definition, start).empty();
}

bool has_option(const Table& table, const std::string& words) {
  return find_words(table.definition, words) != std::string::npos;
}

}  // namespace idmill::db::migrate::mysql
