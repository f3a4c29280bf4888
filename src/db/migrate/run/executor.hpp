#pragma once

// Runs actions beside a live application, on any engine.

#include <chrono>
#include <cstdint>
#include <functional>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "db/migrate/run/action.hpp"
#include "db/migrate/run/server.hpp"

namespace idmill::db::migrate {

/// Paces a loop that waits for other sessions, and says now and then what it waits for.
class Wait {
 public:
  Wait(const Listener& listener, const Options& options)
      : listener_(listener), limit_(options.give_up_after) {}

  /// Sleeps, or refuses once --give-up-after has passed.
  void pause(Seconds time, const std::function<std::string()>& awaited);

 private:
  const Listener& listener_;
  Seconds limit_;
  Seconds next_note_{2};
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

/// What a run has got done, over all of its connections. Repeated work does not count.
struct Headway {
  /// Each by its SQL.
  std::set<Strings> actions;
  std::int64_t rows = 0;

  std::int64_t amount() const { return std::ssize(actions) + rows; }
};

class Executor {
 public:
  Executor(Server& server, const Options& options, const Listener& listener, Headway& headway)
      : server_(server), options_(options), listener_(listener), headway_(headway) {}

  /// Returns what it did, in sentences.
  Strings execute(const Plan& plan);

 private:
  using Clock = std::chrono::steady_clock;

  struct Pass {
    std::int64_t found = 0;
    std::int64_t written = 0;
    bool left_none = false;
  };

  /// Returns the actions that take its place, if it leaves its work to others.
  std::vector<Action> carry_out(const Action& action);
  /// Undoes an action that failed. Returns the actions that take its place, if there are any.
  std::vector<Action> recover(const Action& action, const DatabaseError& error);
  void perform(const Work& work);
  void perform(const Change& change);
  void perform(const Online& online);
  void perform(const Fill& fill);
  void perform(const Await& await);
  void perform(const Proof& proof);
  static void perform(const Later& later);

  void try_until_done(const Change& change);
  Pass run_pass(const Fill& fill);
  std::int64_t write_batch(const Fill& fill, const Batch& batch);
  /// Keeps to --max-rate and --max-lag.
  void pace(std::int64_t rows);
  std::optional<Seconds> time_left(double rows_left_here) const;

  Server& server_;
  const Options& options_;
  const Listener& listener_;
  Headway& headway_;
  Strings said_;
  /// This step has said that it breaks prepared statements.
  bool broke_statements_ = false;
  Clock::time_point last_batch_ = Clock::now();
  /// The estimated rows of the fills that have not begun, and the pace so far.
  double rows_ahead_ = 0;
  double rows_written_ = 0;
  std::optional<Clock::time_point> first_fill_;
};

}  // namespace idmill::db::migrate
