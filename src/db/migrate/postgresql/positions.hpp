#pragma once

// PostgreSQL cannot put a column in another's place. So `contract` changes the order of a table's
// columns, and SQL that goes by position would store its values in the wrong ones.

#include <string>
#include <utility>
#include <vector>

#include "db/migrate/postgresql/catalog.hpp"

namespace idmill::db::migrate::postgresql {

/// Each changed column and its twin, in the columns' order. `expand` adds the twins in that order.
std::vector<std::pair<std::string, std::string>> twins_in_order(const Catalog& catalog,
                                                                const Migration& migration,
                                                                const TableName& table);

/// A sentence for each table in which `contract` moves a column that keeps its name.
Strings moved_columns(const Catalog& catalog, const Migration& migration);

struct PositionalStatements {
  /// A sentence for each function, rule and recorded statement that goes by position.
  Strings found;
  /// Why the search missed some or all of the application's statements. May be empty.
  std::string unread;
};

/// Searches for SQL that goes by position in the tables whose columns move.
PositionalStatements find_positional_statements(const Catalog& catalog, const Migration& migration);

}  // namespace idmill::db::migrate::postgresql
