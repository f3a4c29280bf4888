#pragma once

// The live schema. Steps read it afresh, because weeks may pass between them.

#include <optional>
#include <string>
#include <vector>

#include "db/migrate/session.hpp"
#include "db/migrate/state.hpp"

namespace idmill::db::migrate {

struct TableFacts {
  bool partitioned = false;
  std::string owner;
  /// Negative when unknown.
  std::int64_t estimated_rows = -1;
};

struct Column {
  std::string type;
  bool not_null = false;
  bool has_default = false;
  bool generated = false;
  std::string comment;
};

struct Index {
  Table table;
  std::string name;
  /// "USING btree (…)" and what follows.
  std::string shape;
  bool unique = false;
  bool primary = false;
  /// The definition of its PRIMARY KEY or UNIQUE constraint, if it has one.
  std::string constraint;
  Timing timing = Timing::immediate;
  std::string tablespace;
  bool partitioned = false;
  /// Part of a partitioned index.
  bool attached = false;
  bool valid = false;
  bool replica_identity = false;
  bool clustered = false;
  std::string comment;
  std::string constraint_comment;
};

struct Check {
  Table table;
  std::string name;
  /// Without NOT VALID.
  std::string definition;
  bool valid = true;
  std::string comment;
};

struct Trigger {
  Table table;
  std::string name;
  std::string definition;
  std::string comment;
  /// The statements, if any, that disable it or enable it on replicas.
  std::string enabling;
  bool sees_backfill = false;
  bool fires_on_replicas = false;
};

/// Takes a name as SQL spells it, and fails when there is no such table.
Table find_table(Session& session, const std::string& spelling);

/// Fails when the table has gone.
TableFacts facts_of(Session& session, const Table& table);
std::optional<Column> find_column(Session& session, const Table& table, const std::string& name);
/// Fails when there is no such column.
Column column_of(Session& session, const Table& table, const std::string& name);

std::vector<Table> tables_in(const Rows& rows);
/// The table itself, or the partitions that hold its rows.
std::vector<Table> leaves_of(Session& session, const Table& table);

/// The foreign keys that refer to the parent's integer.
std::vector<ForeignKey> integer_foreign_keys(Session& session, const State& state);
/// Those that refer to this column alone, oldest first.
std::vector<ForeignKey> foreign_keys_to(Session& session, const Table& table,
                                        const std::string& column);
Index primary_key_of(Session& session, const State& state);

// These three cover the table's partitions too.
std::vector<Index> indexes_on(Session& session, const Table& table, const Strings& columns);
std::vector<Check> checks_on(Session& session, const Table& table, const Strings& columns);
std::vector<Trigger> user_triggers(Session& session, const State& state, const Table& table);

/// What depends on these columns, other than indexes, checks, the migration's triggers and the
/// foreign keys to the parent that are `expected`.
Strings obstacles_to_dropping(Session& session, const State& state, const Table& table,
                              const Strings& columns, const Strings& expected);

}  // namespace idmill::db::migrate
