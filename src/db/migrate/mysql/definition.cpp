#include "db/migrate/mysql/definition.hpp"

#include <algorithm>

#include "db/migrate/mysql/catalog.hpp"
#include "db/migrate/mysql/sql.hpp"
#include "db/schema/mysql_definition.hpp"

namespace idmill::db::migrate::mysql {
namespace {

using schema::definition_after;
using schema::has_phrase;
using schema::mysql_tokens;

/// Erases two keywords, and the space before them.
void erase_keywords(std::string& definition, std::string_view phrase) {
  const sql::Tokens tokens = mysql_tokens(definition);
  if (const std::size_t first = tokens.find(phrase); first < tokens.size()) {
    definition.erase(tokens[first].start - 1, tokens.span(first, first + 1).size() + 1);
  }
}

}  // namespace

std::string definition_of(const Column& column) {
  return std::string(definition_after(column.table->definition, column.sql));
}

std::string definition_of(const Column& column, bool nullable) {
  std::string definition = definition_of(column);
  erase_keywords(definition, "NOT NULL");
  erase_keywords(definition, "DEFAULT NULL");
  return definition.insert(column.type.size(), nullable ? " NULL" : " NOT NULL");
}

bool is_virtual(const Column& column) {
  return column.generated && has_phrase(definition_of(column), "VIRTUAL");
}

std::string shape_of(const Index& index) {
  const std::string head =
      index.primary ? "PRIMARY KEY" : (index.unique ? "UNIQUE KEY " : "KEY ") + quote(index.name);
  return std::string(definition_after(index.table->definition, head));
}

std::string shape_of(const Index& index, const Twins& twins) {
  const std::string whole = shape_of(index);
  sql::Tokens tokens = mysql_tokens(whole);
  for (std::size_t i = 1; i < tokens.closing(0); ++i) {
    // The columns of an expression are in brackets of their own.
    const bool is_column = tokens[i].depth == 1 && tokens[i].kind == sql::Token::Kind::quoted_name;
    if (const auto twin = twins.find(tokens[i].name()); is_column && twin != twins.end()) {
      tokens.replace(i, i, quote(twin->second));
    }
  }
  return tokens.rewritten();
}

std::string actions_of(const schema::ForeignKey& key) {
  const sql::Tokens tokens = mysql_tokens(key.definition);
  const std::size_t first = tokens.find("ON");
  return first == tokens.size() ? "" : " " + std::string(tokens.from(first));
}

bool has_line(const Table& table, const std::string& start) {
  return !definition_after(table.definition, start).empty();
}

bool has_option(const Table& table, std::string_view phrase) {
  return has_phrase(table.definition, phrase);
}

bool indexes_virtual_column(const Table& table) {
  return std::ranges::any_of(table.indexes, [](const Index& index) {
    return std::ranges::any_of(index.uses,
                               [](const Column* column) { return is_virtual(*column); });
  });
}

bool is_being_copied(const Table& table) {
  return std::ranges::any_of(table.triggers, is_of_copy, &schema::Trigger::name);
}

}  // namespace idmill::db::migrate::mysql
