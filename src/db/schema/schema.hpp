#pragma once

// A database's tables as its catalog describes them, in the same terms for every engine. The parts
// point at each other, and live as long as their Schema.

#include <compare>
#include <cstddef>
#include <functional>
#include <list>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "db/connection.hpp"
#include "db/schema/whole.hpp"
#include "idmill/db/place.hpp"

namespace idmill::db::schema {

/// `approximate` is floating point. A SQLite column holds `anything`, whatever its declared type.
enum class Holds { integer, approximate, uuid, bytes, text, anything, other };

/// When a constraint is checked: `never` for a link without a foreign key.
enum class Timing { never, immediate, deferrable, deferred };

/// What a foreign key does to a child when its parent changes or goes.
enum class Action { no_action, restrict, cascade, set_null, set_default };

/// `by_default` is also AUTO_INCREMENT. A `serial` column is `none`, with a default and a Counter.
enum class Identity { none, by_default, always };

enum class ReplicaIdentity { primary_key, index, full, nothing };

/// When a trigger fires: `normally` is everywhere but on a logical replica.
enum class Firing { normally, never, always, on_replicas };

struct Table;
struct Index;
struct ForeignKey;

struct TableName {
  std::string schema;
  std::string name;

  friend auto operator<=>(const TableName&, const TableName&) = default;
};

struct Column {
  const Table* table = nullptr;
  std::string name;
  /// The name, quoted.
  std::string sql;
  /// As SQL spells it, with its length: "character varying(36)", "int(10) unsigned".
  std::string type;
  /// The engine's own word, below any domain: "int4" and "varchar", or MySQL's "int".
  std::string base_type;
  Holds holds = Holds::other;
  /// The range in which it holds every integer exactly.
  Whole least = 0;
  Whole most = 0;
  /// In characters; 0 when there is no limit.
  std::size_t max_length = 0;
  /// As SQL spells it.
  std::string collation;
  bool ignores_case = false;
  bool nullable = true;
  bool generated = false;
  bool partition_key = false;
  /// A table above its own gave it this column, and decides its type.
  bool inherited = false;
  Identity identity = Identity::none;
  /// An SQL expression, or empty.
  std::string default_value;
  std::string comment;
  /// MySQL and MariaDB: what MODIFY must repeat. `on_update` and `check` are expressions, or empty.
  bool invisible = false;
  std::string on_update;
  std::string check;

  // The rest follows from the table's indexes and foreign keys.

  /// Whether it is in a primary, unique or foreign key that was declared on this very table.
  bool key = false;
  /// Its place in the primary key, from 1; or 0.
  std::size_t primary = 0;
  /// Whether it is unique by itself, in all rows.
  bool unique = false;
  /// An index that gives the rows in this column's order, or null.
  const Index* ordered_by = nullptr;
  /// The columns that it refers to, and those that refer to it, by foreign keys.
  std::vector<const Column*> parents;
  std::vector<const Column*> children;
  /// Those in which it is the parent or the child, oldest first on PostgreSQL.
  std::vector<const ForeignKey*> foreign_keys;

  Place place() const;
};

struct Index {
  const Table* table = nullptr;
  std::string name;
  /// Its key, in order. An expression is null.
  std::vector<const Column*> columns;
  /// Every column that it needs: in its key, an expression, INCLUDE or WHERE.
  std::vector<const Column*> uses;
  bool unique = false;
  bool primary = false;
  bool exclusion = false;
  bool partial = false;
  bool valid = true;
  /// Whether ORDER BY its first column can read it.
  bool ordered = false;
  /// SQLite: that of its first column.
  std::string collation;
  std::string comment;

  // The rest is PostgreSQL's.

  /// "CREATE INDEX …". Needs Scope::definitions.
  std::string definition;
  /// "PRIMARY KEY (…)" or "UNIQUE (…)" if it has such a constraint. Needs Scope::definitions.
  std::string constraint;
  std::string constraint_comment;
  Timing timing = Timing::immediate;
  std::string tablespace;
  /// It is part of an index of the partitioned table above.
  bool attached = false;
  bool replica_identity = false;
  bool clustered = false;
};

struct Check {
  const Table* table = nullptr;
  std::string name;
  /// "CHECK (…)", without NOT VALID.
  std::string definition;
  std::vector<const Column*> uses;
  bool valid = true;
  bool inherited = false;
  std::string comment;
};

/// One that a user, or idmill, made; never the engine's own for a foreign key.
struct Trigger {
  const Table* table = nullptr;
  std::string name;
  /// "CREATE TRIGGER …".
  std::string definition;
  /// These five are not known on SQLite.
  bool before = false;
  bool each_row = true;
  bool on_insert = false;
  bool on_update = false;
  bool on_delete = false;

  // The rest is PostgreSQL's.

  /// The columns of UPDATE OF; empty for all.
  std::vector<const Column*> update_of;
  TableName function;
  Firing firing = Firing::normally;
  /// It is a partition's copy of a trigger of the same name on the table above.
  bool inherited = false;
  std::string comment;
};

/// A partition's copy of the key of the table above it is not listed.
struct ForeignKey {
  const Table* table = nullptr;
  std::string name;
  TableName parent;
  /// Pair by pair. A column is null when it is out of sight.
  std::vector<const Column*> columns;
  std::vector<const Column*> parent_columns;
  /// "FOREIGN KEY (…) REFERENCES …" with its actions and timing, without NOT VALID. Empty on
  /// SQLite, and where the server withholds or misquotes it.
  std::string definition;
  Action on_update = Action::no_action;
  Action on_delete = Action::no_action;
  Timing timing = Timing::immediate;
  bool valid = true;
  std::string comment;

  bool in_sight() const;
};

struct Table {
  std::string schema;
  std::string name;
  /// The name, qualified and quoted.
  std::string sql;
  /// The catalog's estimate, where it has one.
  std::optional<double> rows;
  std::string comment;
  /// In the order of `SELECT *`.
  std::list<Column> columns;
  std::list<Index> indexes;
  /// These two need Scope::definitions.
  std::vector<Check> checks;
  std::vector<Trigger> triggers;
  /// Those declared on it.
  std::vector<const ForeignKey*> foreign_keys;
  /// Whether rows are kept in the order of the primary key.
  bool clustered = false;

  /// MySQL and MariaDB: "InnoDB".
  std::string storage_engine;
  /// "CREATE TABLE …", except on PostgreSQL.
  std::string definition;
  /// SQLite: a name for its rowid, where it has one.
  std::string rowid;

  // The rest is PostgreSQL's.

  std::string owner;
  /// It holds no rows itself; `below` do.
  bool partitioned = false;
  bool is_partition = false;
  /// Its rows are on another server.
  bool foreign = false;
  bool from_extension = false;
  /// The tables that it is a partition of or inherits from, and those directly below it.
  std::vector<const Table*> above;
  std::vector<const Table*> below;
  bool row_security = false;
  bool forced_row_security = false;
  ReplicaIdentity replica_identity = ReplicaIdentity::primary_key;

  TableName table_name() const { return {schema, name}; }
  /// Each is null when there is none. A SQLite rowid is a primary key without an index.
  const Column* find(std::string_view column_name) const;
  const Index* primary_index() const;
  std::vector<const Column*> primary_key() const;
  /// Itself, then all that are below it, however far.
  std::vector<const Table*> tree() const;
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
  /// What the next insert gets, and the step to the one after. Zero is a step that is not known.
  Whole next = 0;
  Whole step = 0;
};

/// A sequence or an auto-increment, once for each column that it numbers.
struct Counter {
  /// The column's or, when it numbers none, the sequence's.
  Place place;
  /// Null unless it numbers a column of numbers.
  const Column* column = nullptr;
  /// The name of a sequence, qualified and quoted, or empty.
  std::string sequence;
  /// Either the catalog gave the state, or this query does: see `read_state`.
  std::optional<CounterState> state;
  std::string state_query;
};

struct Schema {
  Schema() = default;
  Schema(const Schema&) = delete;
  Schema& operator=(const Schema&) = delete;
  Schema(Schema&&) = default;
  Schema& operator=(Schema&&) = default;
  ~Schema() = default;

  std::map<TableName, Table> tables;
  /// Oldest first on PostgreSQL, where they act in that order.
  std::list<ForeignKey> foreign_keys;
  std::vector<Counter> counters;
  std::vector<Unread> unread;

  /// Each is null when there is none.
  const Table* find(const TableName& table) const;
  const Column* find(const TableName& table, std::string_view column) const;
};

struct Scope {
  /// Empty for all. Otherwise at least these tables are read, with those that share a foreign key
  /// with them, and every table above or below one of either.
  std::vector<TableName> tables;
  /// Whether to read checks, triggers and the text of indexes. On PostgreSQL that waits for any
  /// table in scope that another session has locked exclusively.
  bool definitions = false;
};

/// On PostgreSQL, run it where only pg_catalog is on the search path, so that every name in a
/// definition is qualified. MySQL's scope is the connection's database or, with none, the server.
Schema read_schema(Connection& connection, const Scope& scope = {});

CounterState read_state(Connection& connection, const Counter& counter);

/// The column of that name in each table above and below its own, itself included, the topmost
/// first. They have one type.
std::vector<const Column*> copies_of(const Column& column);

/// "orders.id", for a sentence.
std::string title_of(const Column& column);

/// Runs `read`. If the database refuses it, or it times out, lists `place` as unread and returns
/// false. A lost connection still throws.
bool try_reading(std::vector<Unread>& unread, const Place& place,
                 const std::function<void()>& read);

}  // namespace idmill::db::schema
