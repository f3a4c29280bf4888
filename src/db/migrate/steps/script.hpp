#pragma once

// The user's SQL for `alter`, as a file or a framework's migration tool gives it.

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "db/migrate/model/text.hpp"

namespace idmill::db::migrate {

struct Script {
  struct Statement {
    /// With the comments before it.
    std::string sql;
    /// Where its first word is, from 1.
    std::size_t line = 0;
  };

  std::vector<Statement> statements;
  /// The names in its ALTER and DROP statements, among which are the tables that those change.
  Strings altered_names;
};

/// Leaves out each BEGIN and its COMMIT, because all runs in one transaction. Refuses any other
/// transaction control, a command of psql's, and a text with nothing in it.
Script read_script(std::string_view text);

}  // namespace idmill::db::migrate
