#pragma once

// Integer ids before the insert, reserved from a database in blocks.

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <memory>
#include <span>
#include <string_view>

#include "idmill/db/error.hpp"

namespace idmill::db {

inline constexpr std::size_t max_block_size = 100'000;

struct BlockOptions {
  /// Ids reserved at a time, from 1 to `max_block_size`. Those left over are never used.
  std::size_t block_size = 1000;
  /// For each statement, lock waits included. A server that does not answer at all gets two
  /// seconds more. Zero is no limit.
  std::chrono::milliseconds timeout{30'000};
};

/// Hands out each value once, across threads, processes, forks and crashes. It has a connection of
/// its own, so the caller's rollback returns nothing to the source. Values can have gaps, and are
/// not in the order of inserts.
///
/// Functions throw DatabaseError when the database fails, after which the object stays usable, and
/// Error with Errc::invalid_argument for a bad URL or option, or a source that is missing or
/// unsafe.
class SequenceBlocks {
 public:
  /// From a PostgreSQL or MariaDB sequence, named as SQL spells it. Ordinary inserts may share it.
  /// One that cycles or is unlogged is refused.
  static SequenceBlocks from_sequence(std::string_view url, std::string_view name,
                                      const BlockOptions& options = {});

  /// From a counter that `create_counter` made. Nothing else may number the column. On SQLite give
  /// it a file of its own: a write to the same file would lock it out.
  static SequenceBlocks from_counter(std::string_view url, std::string_view name,
                                     const BlockOptions& options = {});

  SequenceBlocks(SequenceBlocks&&) noexcept;
  SequenceBlocks& operator=(SequenceBlocks&&) noexcept;
  ~SequenceBlocks();

  /// Thread-safe. Both throw Error with Errc::overflow once the source has run out.
  std::int64_t next();
  void fill(std::span<std::int64_t> ids);

 private:
  class State;
  explicit SequenceBlocks(std::unique_ptr<State> state);

  std::unique_ptr<State> state_;
};

struct CounterRange {
  std::int64_t first = 1;
  std::int64_t last = std::numeric_limits<std::int64_t>::max();
};

/// Adds a counter to the table `idmill_counters`, making the table and a SQLite file if need be.
/// Returns false, and changes nothing, when the counter exists. Fails with Errc::invalid_argument
/// unless the name has 1 to 191 bytes of UTF-8 and 0 <= first <= last.
bool create_counter(std::string_view url, std::string_view name, CounterRange range = {});

}  // namespace idmill::db
