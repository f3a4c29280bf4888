#include "db/audit/script.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "core/utf8.hpp"

namespace idmill::db::auditing {
namespace {

constexpr std::size_t comment_width = 92;

std::vector<const ForeignKey*> foreign_keys_of(const std::vector<const Column*>& family) {
  std::vector<const ForeignKey*> keys;
  std::set<const ForeignKey*> seen;
  for (const Column* column : family) {
    std::ranges::copy_if(column->foreign_keys, std::back_inserter(keys),
                         [&](const ForeignKey* key) { return seen.insert(key).second; });
  }
  return keys;
}

/// The rest of a MySQL definition, which MODIFY must repeat.
std::string attributes_of(const Connection& connection, const Column& column) {
  return std::string(column.identity == schema::Identity::none ? "" : " AUTO_INCREMENT") +
         (column.invisible ? " INVISIBLE" : "") +
         (column.comment.empty() ? "" : " COMMENT " + connection.quote_text(column.comment)) +
         (column.check.empty() ? "" : " CHECK (" + column.check + ")");
}

}  // namespace

std::string comment(std::string_view text) {
  const std::string safe = detail::printable(text);
  std::string lines;
  for (std::size_t start = 0; start < safe.size();) {
    std::size_t end = safe.size();
    if (end - start > comment_width) {
      end = safe.rfind(' ', start + comment_width);
      end = end != std::string::npos && end > start
                ? end
                : std::min(safe.find(' ', start + 1), safe.size());
    }
    lines += "-- " + safe.substr(start, end - start) + "\n";
    start = end + 1;
  }
  return lines;
}

void Script::retype(const Column& column, const std::string& type) {
  retype(column, type, column.default_value);
}

void Script::retype(const Column& column, const std::string& type,
                    const std::string& default_value) {
  if (column.partition_key) {
    obstacle_ = title_of(column) +
                " is a partition key, whose type cannot change. Make a new table in which it is " +
                type.substr(0, type.find(" USING ")) + ", and move the rows.";
  } else if (connection_.engine() == Engine::postgresql) {
    if (!column.inherited) {
      add(fmt::format("ALTER TABLE {} ALTER {} TYPE {}", column.table->sql, column.sql, type));
    }
  } else {
    add(fmt::format("ALTER TABLE {} MODIFY {} {}{}{}{}", column.table->sql, column.sql, type,
                    column.nullable ? "" : " NOT NULL",
                    default_value.empty() ? "" : " DEFAULT " + default_value,
                    attributes_of(connection_, column)));
  }
}

std::string Script::text(std::string_view advice, bool keys_may_stay) const {
  const Engine engine = connection_.engine();
  const std::string preface = comment(advice);
  if (const auto generated = std::ranges::find_if(family_, &Column::generated);
      generated != family_.end()) {
    return preface + comment(title_of(**generated) + " is generated: change its expression.");
  }
  if (!obstacle_.empty()) {
    return comment(obstacle_);
  }
  if (engine == Engine::sqlite) {
    return preface + checks_ + "PRAGMA foreign_keys = OFF;\nBEGIN;\n" + steps_ +
           "COMMIT;\nPRAGMA foreign_keys = ON;\n";
  }
  const bool postgresql = engine == Engine::postgresql;
  std::string drops;
  std::string additions;
  for (const ForeignKey* key : foreign_keys_of(family_)) {
    if (key->definition.empty() || !key->in_sight()) {
      return preface + comment("Foreign key " + key->name +
                               " leads out of sight, or the server misquotes it. For the SQL, "
                               "audit as a user who can read "
                               "both its tables; on MySQL, name no database in the URL.");
    }
    const std::string name = connection_.quote_name(key->name);
    drops += fmt::format("ALTER TABLE {} DROP {} {};\n", key->table->sql,
                         postgresql ? "CONSTRAINT" : "FOREIGN KEY", name);
    additions += fmt::format("ALTER TABLE {} ADD CONSTRAINT {} {};\n", key->table->sql, name,
                             key->definition + (key->valid ? "" : " NOT VALID"));
  }
  const std::string body = postgresql && keys_may_stay ? steps_ : drops + steps_ + additions;
  return preface + checks_ + (postgresql ? "BEGIN;\n" + body + "COMMIT;\n" : body);
}

}  // namespace idmill::db::auditing
