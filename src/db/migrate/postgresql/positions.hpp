#pragma once

// PostgreSQL cannot put a column in another's place. So `contract` changes the order of a table's
// columns, and SQL that goes by position would store its values in the wrong ones.

#include <cstddef>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "db/migrate/postgresql/catalog.hpp"

namespace idmill::db::migrate::postgresql {

/// Each changed column and its twin, in the columns' order. `expand` adds the twins in that order.
std::vector<std::pair<std::string, std::string>> twins_in_order(const Catalog& catalog,
                                                                const Migration& migration,
                                                                const TableName& table);

/// If a column has been added behind the twins of a table, or of one below it: how many columns
/// stand before the first twin.
std::optional<std::ptrdiff_t> places_before_late_columns(const Catalog& catalog,
                                                         const Migration& migration,
                                                         const Table& part);

/// Why `expand` cannot run: each function that would insert a new twin's value into another table.
Strings functions_that_spread_twins(const Catalog& catalog, const Migration& migration);
/// Why a retype's `switch` cannot: each function that would fill a twin in the place of its column.
Strings functions_that_fill_twins(const Catalog& catalog, const Migration& migration);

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
