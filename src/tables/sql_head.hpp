#pragma once

// The start of an SQL statement, as far as it matters to a reader of rows.

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "tables/sql_cursor.hpp"

namespace idmill::tables {

struct SqlHead {
  /// `unread` adds rows in a way that is not read, as INSERT … SELECT does. `routine` starts a
  /// function or a trigger. `database` and `schema` say where the tables that follow are.
  enum class Kind { create, values, copy, unread, routine, database, schema };

  Kind kind = Kind::unread;
  /// Of the table, database or schema.
  std::string name;
  std::vector<std::string> columns;
  /// For `create`.
  std::vector<std::string> primary_key;
};

/// Empty for any other statement.
std::optional<SqlHead> read_sql_head(SqlCursor& sql);

}  // namespace idmill::tables
