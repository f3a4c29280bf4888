#pragma once

// What a migration has decided, and how far it has come. It is stored in the database, and holds
// names, never OIDs, so that it survives a dump.

#include <array>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "db/migrate/migrate.hpp"
#include "db/migrate/model/text.hpp"
#include "db/schema/schema.hpp"
#include "idmill/names.hpp"

namespace idmill::db::migrate {

using schema::Timing;

/// From each old column of a table to its twin.
using Twins = std::map<std::string, std::string, std::less<>>;

/// In order. `absent` is never stored.
enum class Stage {
  absent,
  expanding,
  expanded,
  backfilled,
  verified,
  switching,
  switched,
  contracting,
  contracted,
  rolling_back,
};

/// An integer column that holds a parent's keys, directly or through another link, and its twin:
/// the UUID column beside it.
struct Link {
  TableName table;
  std::string column;
  std::string twin;
  std::string type;
  bool not_null = false;
  /// A number, or empty.
  std::string default_value;
  Timing timing = Timing::never;
  /// The twin and its triggers exist.
  bool expanded = false;
  /// The twin has a foreign key.
  bool enforced = false;
  /// Of a polymorphic link: only the rows whose `type_column` holds `type_value` are the parent's.
  std::string type_column;
  std::string type_value;
  /// Rows of other types still need the integer after `contract`.
  bool keeps_integer = false;
  /// An earlier migration, of another type, left the twin. `rollback` leaves it too.
  bool inherits_twin = false;

  friend bool operator==(const Link&, const Link&) = default;
};

/// A table whose integer key gives way to a v7 or v4.
struct Parent {
  TableName table;
  /// The integer column, and the name of the constraint that makes it unique.
  std::string key;
  std::string key_constraint;
  /// The UUID column.
  std::string id;
  /// Each is empty when not used.
  std::string created_at;
  std::string time_zone;
  bool adopted = false;
  bool id_was_not_null = false;
  bool expanded = false;
  bool key_moved = false;
  /// Something depends on the primary key constraint itself, which moves only at `contract`.
  bool key_stays = false;
  bool map_made = false;
  std::vector<Link> links;
  /// --binary was given.
  bool binary = false;

  friend bool operator==(const Parent&, const Parent&) = default;
};

/// A column that keeps its values and changes its type. Its twin has the new type until `switch`
/// exchanges their names, and the old type afterwards.
struct Conversion {
  TableName table;
  std::string column;
  std::string twin;
  /// As they were. Each but the type may be empty.
  std::string type;
  std::string default_value;
  std::string sequence_type;
  /// How text spelled its ids: "uuid", "hex" or "ulid". Empty for an integer.
  std::string spelling;
  bool expanded = false;
  /// Its sequence is of a wider type, and was told to stop where `type` does.
  bool sequence_capped = false;
  /// --binary was given.
  bool binary = false;
  /// PostgreSQL: `switch` rewrites its table, and the twin is never made.
  bool in_place = false;

  friend bool operator==(const Conversion&, const Conversion&) = default;
};

/// All that it takes to make a foreign key.
struct SavedKey {
  TableName table;
  Strings columns;
  TableName parent;
  Strings parent_columns;
  std::string name;
  /// Without NOT VALID.
  std::string definition;
  bool valid = false;
  std::string comment;
};

struct ColumnName {
  TableName table;
  std::string column;

  friend auto operator<=>(const ColumnName&, const ColumnName&) = default;
};

/// Gives rows new keys: --kind v7 and v4.
struct Rekey {
  std::vector<Parent> parents;
  bool keep_names = false;
  /// The millisecond of existing rows that have no time. Zero when their order is not being kept.
  std::int64_t undated_time = 0;
  /// `verify` has passed once, so the application may write UUIDs alone.
  bool uuid_writes = false;

  /// The parent that is this table, or null.
  const Parent* parent_of(const TableName& table) const;
  /// The links on a column: one, or one for each type if it is polymorphic.
  std::vector<const Link*> links_on(const ColumnName& column) const;
};

/// Keeps the values and changes their type: --kind bigint and uuid.
struct Retype {
  std::vector<Conversion> conversions;
  /// The columns have their new type, and the twins the old one.
  bool swapped = false;
};

struct PostgresqlState {
  /// The path under which the user's triggers and checks run when idmill's trigger updates a row.
  std::string search_path;
  /// The definitions that `switch` made again, as they were before the new type added casts.
  Strings former_definitions;
  /// The views that show the final shape, and that only `cleanup` or `rollback` may drop.
  TableNames published;
  /// The tables, views and types that do not change are published too.
  bool publishes_all = false;
  /// Foreign keys that a step made again, and has yet to validate or attach to a partitioned table.
  std::vector<SavedKey> unfinished_keys;
  /// Materialized views that were made again, and are still empty.
  TableNames unfilled_views;
};

struct MysqlState {
  /// `contract` has begun to drop what `rollback` would need.
  bool irreversible = false;
  /// The indexes and foreign keys that `contract` drops. Their copies then take these names.
  Strings replaced_names;
};

struct Migration {
  Migration() = default;
  explicit Migration(Target new_kind);

  Stage stage = Stage::absent;
  Target kind = Target::v7;
  /// The tables whose keys change. The state is kept beside the first, and named after it.
  TableNames chosen;
  /// The columns that look like links, and that the user says are none.
  std::vector<ColumnName> unrelated;
  bool guard_triggers = false;
  std::variant<Rekey, Retype> change;
  PostgresqlState postgresql;
  MysqlState mysql;

  bool is_rekey() const { return std::holds_alternative<Rekey>(change); }
  /// These throw for the other sort of change.
  Rekey& rekey() { return std::get<Rekey>(change); }
  const Rekey& rekey() const { return std::get<Rekey>(change); }
  Retype& retype() { return std::get<Retype>(change); }
  const Retype& retype() const { return std::get<Retype>(change); }

  /// Whether the twins end under the old columns' names.
  bool keeps_names() const { return !is_rekey() || rekey().keep_names; }
  bool lacks_twins() const;
  /// Whether the twins of a retype have taken their columns' names.
  bool is_swapped() const { return !is_rekey() && retype().swapped; }
  /// Whether the table's columns change type where they are, without twins.
  bool is_in_place(const TableName& table) const;
  /// Whether it is too late for a link to join.
  bool past_expanding() const;
  /// Whether it is too late for `rollback`.
  bool past_return() const { return stage == Stage::contracted || mysql.irreversible; }
  /// Whether `contract` or `cleanup` has more to do than to drop the record.
  bool has_work_left() const;

  /// Every table that has a column to change.
  TableNames tables() const;
  Twins twins_in(const TableName& table) const;
  /// The same, less the integers that outlast `contract`.
  Twins replaced_in(const TableName& table) const;
  bool has_twin(const ColumnName& name) const { return twins_in(name.table).contains(name.column); }
  /// The columns that give way to their twins.
  std::vector<ColumnName> replaced_columns() const;
  /// The integers that outlast `contract`, for rows of other types.
  std::vector<ColumnName> kept_columns() const;
  /// The twins that `expand` adds to the table. One that was there before is not among them.
  Strings added_to(const TableName& table) const;
};

}  // namespace idmill::db::migrate

template <>
inline constexpr auto idmill::names<idmill::db::migrate::Stage> = std::to_array<std::string_view>(
    {"not started", "expanding", "expanded", "backfilled", "verified", "switching", "switched",
     "contracting", "contracted", "rolling back"});

template <>
inline constexpr auto idmill::names<idmill::db::schema::Timing> =
    std::to_array<std::string_view>({"never", "immediate", "deferrable", "deferred"});
