#pragma once

// Moves a live PostgreSQL table from an integer key to a UUID. docs/migration.md is the runbook.

#include <array>
#include <chrono>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "idmill/kind.hpp"
#include "idmill/names.hpp"

namespace idmill::db::migrate {

enum class Step { plan, expand, backfill, verify, switch_key, rollback, contract, status };

using Seconds = std::chrono::duration<double>;

/// Names are as SQL spells them. What is absent comes from the stored state, or has a default.
struct Options {
  std::string table;
  std::optional<std::string> column;
  std::optional<std::string> created_at;
  std::optional<std::string> time_zone;
  std::optional<Kind> kind;
  bool adopt = false;
  std::vector<std::string> references;

  std::int64_t batch_size = 2000;
  std::optional<double> rows_per_second;
  Seconds lock_timeout{0.2};
  /// How long to keep trying for a lock or a lost connection.
  Seconds patience{600};
  bool guard_triggers = false;
  bool confirmed = false;
};

struct Listener {
  std::function<void(std::string_view message)> note = [](std::string_view) {};
  std::function<void(std::string_view label, double fraction)> progress = [](std::string_view,
                                                                             double) {};
};

struct Section {
  /// May be empty.
  std::string title;
  std::vector<std::string> paragraphs;
  /// The paragraphs are SQL, whose lines must not be broken.
  bool verbatim = false;
};

using Report = std::vector<Section>;

/// Runs one step, and again on a new connection when it loses its own. A refusal or a failed
/// verification throws an Error that gives every reason; the server's errors are DatabaseErrors.
Report run(Step step, std::string_view url, const Options& options, const Listener& listener = {});

}  // namespace idmill::db::migrate

template <>
inline constexpr auto idmill::names<idmill::db::migrate::Step> = std::to_array<std::string_view>(
    {"plan", "expand", "backfill", "verify", "switch", "rollback", "contract", "status"});
