#pragma once

// Changes the keys of live tables. docs/migration.md is the runbook.

#include <array>
#include <chrono>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "idmill/names.hpp"

namespace idmill::db::migrate {

enum class Step {
  plan,
  expand,
  backfill,
  verify,
  switch_key,
  rollback,
  contract,
  cleanup,
  run,
  status,
  alter,
};

/// What the keys become.
enum class Target { v7, v4, bigint, uuid };

/// What --keep-names publishes: only what changes, or the unchanged tables, views and types too.
enum class Publish { changed, all };

using Seconds = std::chrono::duration<double>;

/// Names are as SQL spells them. What is absent comes from the stored state, or has a default.
struct Options {
  std::vector<std::string> tables;
  /// Every table of `schema`, or of the connection's current schema.
  bool all = false;
  std::optional<std::string> schema;
  std::optional<std::string> column;
  std::optional<std::string> created_at;
  std::optional<std::string> time_zone;
  std::optional<Target> kind;
  bool adopt = false;
  bool keep_names = false;
  /// MariaDB: the twins are BINARY(16), as on MySQL, and not of its type UUID.
  bool binary = false;
  std::optional<Publish> publish;
  std::vector<std::string> references;
  std::vector<std::string> unrelated;
  /// The functions, routines and triggers that the user says will work on the new keys.
  std::vector<std::string> checked;

  std::optional<std::int64_t> batch_size;
  std::optional<double> rows_per_second;
  std::optional<Seconds> max_lag;
  /// MySQL: the URLs of the replicas that --max-lag watches, in place of those that the server
  /// lists.
  std::vector<std::string> replicas;
  Seconds lock_timeout{0.2};
  /// How long to keep trying for a lock or a lost connection.
  Seconds give_up_after{600};
  /// `contract` refuses for this long after a write by integers alone. Zero turns that off.
  Seconds quiet_for{600};
  bool guard_triggers = false;
  bool confirmed = false;
  /// The user says that nothing reads or writes the tables' columns by position.
  bool reorder_columns = false;
  /// `plan` leaves nothing out, and gives every statement.
  bool sql = false;
  /// The user's statements, which `alter` runs.
  std::string script;
};

struct Progress {
  std::string table;
  /// Of this table.
  double fraction = 0;
  /// For all the rows that the step has yet to write. Unknown at first.
  std::optional<Seconds> left;
};

struct Listener {
  std::function<void(std::string_view message)> note = [](std::string_view) {};
  std::function<void(const Progress&)> progress = [](const Progress&) {};
};

struct Section {
  /// May be empty.
  std::string title;
  std::vector<std::string> paragraphs;
  /// The paragraphs are SQL, whose lines must not be broken.
  bool verbatim = false;
};

/// The same answer for people and for programs.
struct Report {
  std::vector<Section> sections;
  std::string json;
};

/// Runs one step, and again on a new connection when it loses its own. What cannot be done throws a
/// Refusal that gives every reason; the server's errors are DatabaseErrors.
Report run(Step step, std::string_view url, const Options& options, const Listener& listener = {});

}  // namespace idmill::db::migrate

template <>
inline constexpr auto idmill::names<idmill::db::migrate::Step> =
    std::to_array<std::string_view>({"plan", "expand", "backfill", "verify", "switch", "rollback",
                                     "contract", "cleanup", "run", "status", "alter"});

template <>
inline constexpr auto idmill::names<idmill::db::migrate::Target> =
    std::to_array<std::string_view>({"v7", "v4", "bigint", "uuid"});

template <>
inline constexpr auto idmill::names<idmill::db::migrate::Publish> =
    std::to_array<std::string_view>({"changed", "all"});
