#pragma once

// What the audit knows of a database from its catalog, in the same terms for every engine.

#include <cstddef>
#include <deque>
#include <functional>
#include <list>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "db/connection.hpp"
#include "idmill/db/audit.hpp"

namespace idmill::db::auditing {

/// Holds every signed and unsigned 64-bit integer exactly, on x86-64 and ARM Linux.
using Whole = long double;

inline constexpr Whole bigint_max = 9'223'372'036'854'775'807.0L;

/// A SQLite column holds `anything`, whatever its declared type.
enum class Holds { integer, uuid, bytes, text, anything, other };

struct Table;
struct ForeignKey;

/// How to read rows in a column's order without sorting them.
struct Index {
  /// An expression over the table's alias `t`.
  std::string order;
  /// Follows the table in FROM.
  std::string hint;
};

struct Column {
  const Table* table = nullptr;
  std::string name;
  /// The name, quoted.
  std::string sql;
  std::string type;
  Holds holds = Holds::other;
  /// An integer's range.
  Whole least = 0;
  Whole most = 0;
  /// In characters; 0 when there is no limit.
  std::size_t max_length = 0;
  /// As SQL spells it.
  std::string collation;
  bool ignores_case = false;
  bool nullable = true;
  bool generated = false;
  /// True of a PostgreSQL partition key.
  bool type_is_fixed = false;
  /// An SQL expression, or empty.
  std::string default_value;
  /// The rest of a MySQL definition, which MODIFY must repeat.
  std::string attributes;

  /// Whether it is in a primary, unique or foreign key.
  bool key = false;
  /// Its place in the primary key, from 1; or 0.
  std::size_t primary = 0;
  /// Whether it is unique by itself.
  bool unique = false;
  /// An index that starts with it.
  std::optional<Index> index;
  std::vector<const Column*> parents;
  std::vector<const Column*> children;
  /// Those in which it is the parent or the child.
  std::vector<const ForeignKey*> foreign_keys;

  bool may_hold_ids() const noexcept {
    return key && holds != Holds::integer && holds != Holds::other;
  }
  Place place() const;
};

struct Table {
  std::string schema;
  std::string name;
  /// The name, qualified and quoted.
  std::string sql;
  /// The catalog's estimate, or 0.
  double rows = 0;
  /// Whether rows are kept in the order of the primary key.
  bool clustered = false;
  bool partitioned = false;
  /// A name for SQLite's rowid, where there is one.
  std::string rowid;
  /// Why it cannot be sampled safely, or empty.
  std::string obstacle;
  std::list<Column> columns;

  /// Null when it has no such column.
  Column* find(std::string_view column_name);
};

struct ForeignKey {
  const Table* table = nullptr;
  std::string name;
  /// "FOREIGN KEY (…) REFERENCES …". Empty when it, or the table it refers to, is out of sight.
  std::string definition;
};

struct CounterState {
  Whole last = 0;
  Whole start = 0;
  /// The sequence's own limit, in the direction that it counts.
  Whole bound = bigint_max;
  bool ascending = true;
  bool cycles = false;
  /// The sequence's own limit at the end that it counts from.
  Whole first = 0;
};

/// A sequence or an auto-increment, with the column that it numbers, if any.
struct Counter {
  Place place;
  const Column* column = nullptr;
  /// The name of a sequence, qualified and quoted, or empty.
  std::string sequence;
  /// Either the catalog gave the state, or this query gives its members in order.
  std::optional<CounterState> state;
  std::string state_query;
};

/// Its parts point at each other, so it is filled in place and never copied.
struct Schema {
  Schema() = default;
  Schema(const Schema&) = delete;
  Schema& operator=(const Schema&) = delete;
  ~Schema() = default;

  std::map<std::pair<std::string, std::string>, Table> tables;
  std::deque<ForeignKey> foreign_keys;
  std::vector<Counter> counters;
  std::vector<Unread> unread;

  Table& add_table(const Connection& connection, const std::string& schema,
                   const std::string& name);
  /// Each is null when there is none.
  Table* find(const std::string& schema, const std::string& table);
  Column* find(const std::string& schema, const std::string& table, std::string_view column);
};

Column& add_column(const Connection& connection, Table& table, const std::string& name);

/// Records one pair of a foreign key's columns. Either may be null.
void link(ForeignKey& key, Column* child, Column* parent);

/// Makes it an integer column of that many bits, or decimal digits.
void hold_bits(Column& column, int bits, bool is_unsigned = false);
void hold_digits(Column& column, int digits);

Whole whole_of(const Value& value);

/// Runs `read`. If the database refuses it, or it times out, lists `place` as unread and returns
/// false. A lost connection still throws.
bool try_reading(std::vector<Unread>& unread, const Place& place,
                 const std::function<void()>& read);

void read_postgresql_catalog(Connection& connection, Schema& schema);
void read_mysql_catalog(Connection& connection, Schema& schema);
void read_sqlite_catalog(Connection& connection, Schema& schema);

}  // namespace idmill::db::auditing
