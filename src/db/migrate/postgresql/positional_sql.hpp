#pragma once

// Reads SQL for the places where it depends on the order of a table's columns.

#include <string>

#include "db/migrate/model/text.hpp"

namespace idmill::db::migrate::postgresql {

/// What takes the rows that a function returns: nothing that counts columns, the row type of a
/// table whose columns move, or other columns.
enum class Receiver { none, moving_row, fixed_columns };

/// What a step does to a table's columns. Each harms other statements.
enum class ColumnChange {
  /// `expand` adds the twins, whose values INSERT … SELECT * passes on to another table.
  added,
  /// A retype's `switch` puts each twin in its column's place. A row variable that is filled by
  /// position then has a NULL in that column.
  exchanged,
  /// `contract` moves columns, which harms all that goes by position.
  moved
};

struct SqlText {
  std::string text;
  Receiver receiver = Receiver::none;
  /// Its last statement gives the result, as in a function in the language SQL.
  bool ends_with_result = false;
  /// NEW and OLD are rows of a table whose columns move.
  bool has_moving_rows = false;
  /// It may run the SQL in its strings.
  bool runs_strings = false;
};

/// The first statement that goes by position in one of the tables, shortened. Empty if none does.
/// A table with no schema is one that can only be named without, such as a transition table.
std::string positional_statement(const SqlText& source, const TableNames& moving,
                                 ColumnChange change = ColumnChange::moved);

}  // namespace idmill::db::migrate::postgresql
