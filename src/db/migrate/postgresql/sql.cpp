#include "db/migrate/postgresql/sql.hpp"

#include <array>

#include "db/connection.hpp"
#include "embedded/migrate_catalog_sql.hpp"
#include "embedded/migrate_compare_sql.hpp"
#include "embedded/migrate_conversions_sql.hpp"
#include "embedded/migrate_old_writes_sql.hpp"
#include "embedded/migrate_pass_through_sql.hpp"
#include "embedded/migrate_positions_sql.hpp"
#include "embedded/migrate_refusals_sql.hpp"
#include "embedded/migrate_rewrites_sql.hpp"
#include "embedded/migrate_rows_sql.hpp"
#include "embedded/migrate_session_sql.hpp"
#include "embedded/migrate_trees_sql.hpp"
#include "embedded/migrate_triggers_sql.hpp"
#include "embedded/migrate_views_sql.hpp"

namespace idmill::db::migrate::postgresql {
namespace {

const Templates& templates() {
  static const Templates all(std::array{
      embedded::migrate_catalog_sql, embedded::migrate_compare_sql,
      embedded::migrate_conversions_sql, embedded::migrate_old_writes_sql,
      embedded::migrate_refusals_sql, embedded::migrate_rows_sql, embedded::migrate_session_sql,
      embedded::migrate_trees_sql, embedded::migrate_triggers_sql, embedded::migrate_views_sql,
      embedded::migrate_pass_through_sql, embedded::migrate_positions_sql,
      embedded::migrate_rewrites_sql});
  return all;
}

}  // namespace

std::string quote(std::string_view name) { return enclose(name, '"'); }

std::string quote(const TableName& table) { return quote(table.schema) + "." + quote(table.name); }

std::string quote_all(const Strings& names) {
  return join(each(names, [](const std::string& name) { return quote(name); }), ", ");
}

// Every session sets standard_conforming_strings, but a function's body is parsed in the sessions
// of the application. The E form means the same in all of them.
std::string literal(std::string_view text) {
  if (text.find('\\') == std::string_view::npos) {
    return enclose(text, '\'');
  }
  const std::string doubled = enclose(text, '\\');
  return "E" + enclose(doubled.substr(1, doubled.size() - 2), '\'');
}

std::string literal(const TableName& table) { return literal(quote(table)); }

std::string literals(const Strings& texts) {
  const Strings list = each(texts, [](const std::string& text) { return literal(text); });
  return list.empty() ? "''" : join(list, ", ");
}

std::string dollar_quoted(const std::string& body) {
  std::string mark = "$body$";
  while (body.find(mark) != std::string::npos) {
    mark.insert(1, "_");
  }
  return mark + "\n" + body + "\n" + mark;
}

std::string sql_boolean(bool value) { return value ? "true" : "false"; }

std::string twin_type(Target kind) { return kind == Target::bigint ? "bigint" : "uuid"; }

std::string largest_of(const std::string& type) {
  static const std::map<std::string, std::string> largest{
      {"smallint", "32767"}, {"integer", "2147483647"}, {"bigint", "9223372036854775807"}};
  const auto found = largest.find(type);
  return found == largest.end() ? "" : found->second;
}

std::string timing_clause(Timing timing) {
  if (timing == Timing::immediate) {
    return "NOT DEFERRABLE";
  }
  return timing == Timing::deferrable ? "DEFERRABLE" : "DEFERRABLE INITIALLY DEFERRED";
}

std::string alter(const TableName& table, const std::string& action) {
  return "ALTER TABLE " + quote(table) + " " + action;
}

std::string rename_column(const TableName& table, const std::string& from, const std::string& to) {
  return alter(table, "RENAME " + quote(from) + " TO " + quote(to));
}

std::string rename_constraint(const TableName& table, const std::string& from,
                              const std::string& to) {
  return alter(table, "RENAME CONSTRAINT " + quote(from) + " TO " + quote(to));
}

std::string alter_column(const TableName& table, const std::string& column,
                         const std::string& action) {
  return alter(table, "ALTER " + quote(column) + " " + action);
}

Strings comment_on(const std::string& object, const std::string& comment) {
  return comment.empty() ? Strings() : Strings{"COMMENT ON " + object + " IS " + literal(comment)};
}

Strings constraint_comment(const TableName& table, const std::string& name,
                           const std::string& comment) {
  return comment_on("CONSTRAINT " + quote(name) + " ON " + quote(table), comment);
}

std::string fill(std::string_view text, const Bindings& bindings) {
  return templates().fill(text, bindings);
}

std::string statement(std::string_view name, const Bindings& bindings) {
  return fill(templates().named(name), bindings);
}

}  // namespace idmill::db::migrate::postgresql
