#include "db/migrate/mysql/sql.hpp"

#include <array>

#include "db/connection.hpp"
#include "embedded/mysql_catalog_sql.hpp"
#include "embedded/mysql_copy_sql.hpp"
#include "embedded/mysql_old_writes_sql.hpp"
#include "embedded/mysql_rows_sql.hpp"
#include "embedded/mysql_triggers_sql.hpp"

namespace idmill::db::migrate::mysql {
namespace {

const Templates& templates() {
  static const Templates all(std::array{embedded::mysql_catalog_sql, embedded::mysql_copy_sql,
                                        embedded::mysql_old_writes_sql, embedded::mysql_rows_sql,
                                        embedded::mysql_triggers_sql});
  return all;
}

}  // namespace

std::string quote(std::string_view name) { return enclose(name, '`'); }

std::string quote(const TableName& table) { return quote(table.schema) + "." + quote(table.name); }

std::string literal(std::string_view text) {
  std::string escaped;
  for (const char c : text) {
    escaped.append(c == '\\' ? 2 : 1, c);
  }
  return enclose(escaped, '\'');
}

std::string fill(std::string_view text, const Bindings& bindings) {
  return templates().fill(text, bindings);
}

std::string statement(std::string_view name, const Bindings& bindings) {
  return fill(templates().named(name), bindings);
}

}  // namespace idmill::db::migrate::mysql
