#pragma once

#include <chrono>
#include <cstdint>
#include <string>

#include "db/migrate/session.hpp"

namespace idmill::db::migrate {

/// Keeps to --max-rate.
class Throttle {
 public:
  explicit Throttle(const Options& options) : options_(options) {}

  /// At most a second's worth of rows.
  std::int64_t batch_size() const;
  /// Sleeps for what is left of the time that these rows are allowed.
  void pace(std::int64_t rows);

 private:
  const Options& options_;
  std::chrono::steady_clock::time_point last_ = std::chrono::steady_clock::now();
};

/// Updates a table's unfilled rows in small transactions, pass after pass, until it finds none.
class Filler {
 public:
  /// `settings` are the SET LOCAL statements of each batch.
  Filler(Session& session, std::string settings)
      : session_(session), settings_(std::move(settings)), throttle_(session.options()) {}

  /// `words` has the assignments, unfilled, unfilled_row and row_lock of migrate_rows.sql. Returns
  /// the rows filled.
  std::int64_t fill_table(const Table& leaf, Words words);

 private:
  struct Pass {
    std::int64_t found = 0;
    std::int64_t filled = 0;
  };

  Pass run_pass(const Table& leaf, const Words& words);
  std::int64_t fill_pages(const Words& words, std::int64_t expected);

  Session& session_;
  std::string settings_;
  Throttle throttle_;
};

}  // namespace idmill::db::migrate
