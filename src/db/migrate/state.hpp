#pragma once

// What a migration stores in the database. It holds names, never OIDs, so it survives a dump.

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "db/migrate/migrate.hpp"
#include "db/migrate/text.hpp"
#include "db/schema/schema.hpp"
#include "idmill/names.hpp"

namespace idmill::db::migrate {

using schema::Timing;

/// Covers the stored document, and the names of the objects that an engine derives from it. Every
/// later release must read every earlier format.
inline constexpr std::int64_t state_format = 2;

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

struct State {
  Stage stage = Stage::absent;
  Target kind = Target::v7;
  /// The tables whose keys change. The state is kept beside the first, and named after it.
  TableNames chosen;
  bool keep_names = false;
  /// A v7 or v4 has parents, and the other kinds have conversions.
  std::vector<Parent> parents;
  std::vector<Conversion> conversions;
  /// The columns that look like links, and that the user says are none.
  std::vector<ColumnName> unrelated;
  /// Under which users' triggers and checks run when a function of ours updates a row.
  std::string search_path;
  /// The millisecond of existing rows that have no time. Zero when their order is not being kept.
  std::int64_t undated_time = 0;
  bool guard_triggers = false;
  /// Verified once, so the application may write UUIDs alone.
  bool uuid_writes = false;
  /// The conversions' columns have their new type.
  bool swapped = false;
  /// The definitions that `switch` made again, as they were. Each new type adds casts to one.
  Strings former_definitions;
  /// The views that show the final shape, and that only `cleanup` or `rollback` may drop.
  TableNames published;
  /// Made again by a step, and not yet validated or attached to their partitioned table.
  std::vector<SavedKey> unfinished_keys;
  /// Materialized views that were made again, and are still empty.
  TableNames unfilled_views;
  /// MySQL: `contract` has begun to drop what `rollback` would need.
  bool irreversible = false;
  /// MySQL: the indexes and foreign keys that it drops, whose names their copies then take.
  Strings replaced_names;

  bool converts() const { return kind == Target::bigint || kind == Target::uuid; }
  bool lacks_twins() const;
  /// No link can join any more.
  bool past_expanding() const;
  /// Every table that has a twin.
  TableNames tables() const;
  /// From each old column of the table to its twin.
  Words twins_in(const TableName& table) const;
  /// The same, less the integers that outlast `contract`.
  Words replaced_in(const TableName& table) const;
};

std::string encode(const State& state);
/// Fails for a format that is newer than this release, or a damaged document.
State decode(std::int64_t format, std::string_view document);

}  // namespace idmill::db::migrate

template <>
inline constexpr auto idmill::names<idmill::db::migrate::Stage> = std::to_array<std::string_view>(
    {"not started", "expanding", "expanded", "backfilled", "verified", "switching", "switched",
     "contracting", "contracted", "rolling back"});

template <>
inline constexpr auto idmill::names<idmill::db::schema::Timing> =
    std::to_array<std::string_view>({"never", "immediate", "deferrable", "deferred"});
