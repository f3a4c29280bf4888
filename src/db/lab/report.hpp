#pragma once

// What a run of the lab found, and the conclusions drawn from it.

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "db/lab/figures.hpp"
#include "db/lab/keys.hpp"
#include "idmill/names.hpp"

namespace idmill::db::lab {

inline constexpr std::uint64_t default_cache_bytes = 2 * mebibyte;

struct Options {
  std::vector<const Key*> keys;
  std::uint64_t rows = 500'000;
  /// Rows a second on the simulated clock.
  double rate = 10;
  std::uint64_t seed = 1;
  /// For SQLite and PostgreSQL's temporary tables; the other caches belong to the whole server.
  std::optional<std::uint64_t> cache_bytes;
  /// PostgreSQL: ordinary tables, which write WAL, in place of temporary ones.
  bool logged = false;
  /// PostgreSQL: a checkpoint after this many rows, or never when 0.
  std::uint64_t checkpoint_rows = 0;
};

struct Unavailable {
  Figure figure;
  std::string reason;
  /// The SQL or option that gives the figure.
  std::string remedy;
};

/// The conditions of a run.
struct Setting {
  /// With its version.
  std::string engine;
  /// What the engine calls the cache, such as "buffer pool".
  std::string cache_name;
  std::uint64_t cache_bytes = 0;
  std::vector<Unavailable> unavailable;
  std::vector<std::string> notes;
};

/// One stretch of the inserts.
struct Step {
  std::uint64_t table_rows = 0;
  std::uint64_t rows = 0;
  double seconds = 0;
  double page_reads = 0;

  double rows_per_second() const noexcept { return static_cast<double>(rows) / seconds; }
  double reads_per_row() const noexcept { return page_reads / static_cast<double>(rows); }
};

struct Trial {
  const Key* key = nullptr;
  std::string column_type;
  Figures figures;
  /// The size of the B-tree that the key orders: its index, or the table where that is the index.
  double tree_bytes = 0;
  std::vector<Step> steps;
  /// For a sample of rows in the order of their arrival, the place of each in the index, 0 to 1.
  std::vector<double> places;

  /// The last fifth of the steps as one, when the table is largest.
  Step ending() const;
};

struct Report {
  Options options;
  Setting setting;
  std::vector<Trial> trials;
};

/// What the page reads say of a key, whatever is expected of it.
enum class Behaviour {
  /// Inserts stayed in the cache although the index outgrew it.
  local,
  /// Inserts kept needing pages that had left the cache.
  scattered,
  /// Few reads, but the index is too small for that to mean anything.
  hidden,
};

Behaviour behaviour_of(const Report& report, const Trial& trial);

/// Those that some key has, for a legend.
std::vector<Behaviour> behaviours_seen(const Report& report);

/// Whether the report needs `emulation_footnote`.
bool any_emulated(const Report& report);

/// Whether no key's B-tree is larger than the cache.
bool fits_in_cache(const Report& report);

/// What a full bar stands for: the largest sum of `figures` that any key has, but for page reads
/// never so few that a stray one would look like a cost.
double full_scale(const Report& report, std::span<const Figure> figures);

/// The figures that any key has.
std::vector<FigureInfo> measured_figures(const Report& report);

/// How many rows were read back by key after the inserts.
std::uint64_t newest_rows(const Options& options);

/// "SQLite 3.40.1, 500,000 rows at a simulated 10 a second, 2.0 MiB page cache, seed 1".
std::string conditions(const Report& report);

/// Why a run with these options hides some of the key's cost; empty if it does not.
std::string blind_spot(const Key& key, const Options& options);

/// What a reader must know to read the figures: the engine's notes, and those on keys and rate.
std::vector<std::string> notes(const Report& report);

struct Verdict {
  /// One line: the keys that cost least once a table outgrows memory, or why none is chosen.
  std::string choice;
  std::vector<std::string> points;

  std::string paragraph() const;
};

/// From the figures alone.
Verdict verdict(const Report& report);

}  // namespace idmill::db::lab

template <>
inline constexpr auto idmill::names<idmill::db::lab::Behaviour> =
    std::to_array<std::string_view>({"local", "scattered", "hidden"});
