#pragma once

// What a migration stores in the database. It holds names, never OIDs, so it survives a dump.

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "db/migrate/sql_text.hpp"
#include "idmill/kind.hpp"
#include "idmill/names.hpp"

namespace idmill::db::migrate {

/// Covers the stored document, and the names that object_names.hpp derives from it. Every later
/// release must read every earlier format.
inline constexpr std::int64_t state_format = 1;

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

/// When a constraint is checked: `never` for a link without a foreign key.
enum class Timing { never, immediate, deferrable, deferred };

/// As SQL says it. What is never checked counts as deferred.
std::string timing_clause(Timing timing);

/// An integer column that refers to the parent, and its UUID twin.
struct Link {
  Table table;
  std::string column;
  std::string twin;
  std::string type;
  bool not_null = false;
  Timing timing = Timing::never;
  /// The twin and its triggers exist.
  bool expanded = false;
  /// The twin has a foreign key.
  bool enforced = false;
};

struct ForeignKey {
  Table table;
  std::string column;
  std::string name;
  /// Without NOT VALID.
  std::string definition;
  bool valid = false;
  std::string comment;
  /// Not stored.
  Timing timing = Timing::immediate;
};

struct State {
  Stage stage = Stage::absent;
  Table parent;
  /// The integer column, and the name of the constraint that makes it unique.
  std::string key;
  std::string key_constraint;
  /// The UUID column.
  std::string id;
  Kind kind = Kind::v7;
  /// Each is empty when not used.
  std::string created_at;
  std::string time_zone;
  bool adopted = false;
  bool id_was_not_null = false;
  /// Of the functions and tables that the migration makes.
  std::string owner;
  /// Under which users' triggers and checks run when a function of ours updates a row.
  std::string search_path;
  bool guard_triggers = false;
  /// Verified once, so the application may write UUIDs alone.
  bool uuid_writes = false;
  bool key_moved = false;
  bool map_made = false;
  std::vector<Link> links;
  /// Re-created when the key moved, and not yet validated or attached to their partitioned table.
  std::vector<ForeignKey> unfinished_keys;

  /// The parent, then each other table that has a link.
  std::vector<Table> tables() const;
  const Link* find_link(const Table& table, std::string_view column) const;
  /// From each integer column of the table to its UUID column.
  Words twins_in(const Table& table) const;
  /// The table's UUID columns.
  Strings uuids_in(const Table& table) const;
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
inline constexpr auto idmill::names<idmill::db::migrate::Timing> =
    std::to_array<std::string_view>({"never", "immediate", "deferrable", "deferred"});
