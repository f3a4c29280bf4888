#pragma once

// The schema as the audit sees it.

#include <string>
#include <vector>

#include "db/schema/schema.hpp"

namespace idmill::db::auditing {

using schema::bigint_max;
using schema::Column;
using schema::Counter;
using schema::CounterState;
using schema::ForeignKey;
using schema::Holds;
using schema::magnitude;
using schema::ratio;
using schema::Schema;
using schema::Table;
using schema::Whole;
using schema::whole_max;
using schema::whole_of;

/// How to read rows in a column's order without sorting them.
struct Ordering {
  /// An expression over the table's alias `t`.
  std::string order;
  /// Follows the table in FROM.
  std::string hint;
};

/// Whether an index or a rowid gives the rows in its order.
bool has_ordering(const Column& column);
/// The column must have one.
Ordering ordering_by(const Connection& connection, const Column& column);

/// The table for FROM, as `t`, without the tables that inherit from it.
std::string source_of(Engine engine, const Table& table);

/// "2,147,483,647".
std::string with_commas(Whole number);

/// "orders.id (integer)".
std::string typed_title_of(const Column& column);

/// Whether its name ends as an id's does: id, order_id, OrderID.
bool is_named_id(const Column& column);

/// Whether it is in a key, and of a type that can hold other ids than numbers.
bool may_hold_ids(const Column& column);

/// Whether an index refuses a value twice, if only among some rows.
bool refuses_repeats(const Column& column);

/// The column, its copies in partitions, and each that foreign keys tie to those, however
/// indirectly. They change together.
std::vector<const Column*> columns_tied_to(const Column& column);

/// The column, and each that takes its values through foreign keys.
std::vector<const Column*> descendants_of(const Column& column);

}  // namespace idmill::db::auditing
