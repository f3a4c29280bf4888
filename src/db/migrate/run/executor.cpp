#include "db/migrate/run/executor.hpp"

#include <algorithm>
#include <deque>
#include <stdexcept>
#include <utility>
#include <variant>

#include "db/interrupt.hpp"

namespace idmill::db::migrate {
namespace {

// A row that has to leave its page leaves dead index entries. A vacuum reads every index to remove
// them, so it runs only a few times.
constexpr std::int64_t vacuums_per_pass = 3;
constexpr std::int64_t least_rows_per_vacuum = 5000;

double rows_to_fill(const Action& action) {
  const auto* fill = std::get_if<Fill>(&action.work);
  return fill ? fill->rows : 0;
}

}  // namespace

void Wait::pause(Seconds time, const std::function<std::string()>& awaited) {
  const Seconds waited = std::chrono::steady_clock::now() - start_;
  if (waited > limit_) {
    refuse(Code::gave_up, "gave up waiting for " + awaited() + "; run the step again to resume");
  }
  if (waited > next_note_) {
    listener_.note("waiting for " + awaited());
    next_note_ = waited + Seconds(30);
  }
  pause_for(time);
}

Strings Executor::execute(const Plan& plan) {
  said_.clear();
  broke_statements_ = false;
  for (const std::string& note : plan.notes) {
    listener_.note(note);
  }
  std::deque<Action> ahead;
  const auto put_first = [&](const std::vector<Action>& actions) {
    ahead.insert(ahead.begin(), actions.begin(), actions.end());
    for (const Action& action : actions) {
      rows_ahead_ += rows_to_fill(action);
    }
  };
  put_first(plan.actions);
  if (options_.max_lag) {
    server_.replica_lag();  // If it cannot be seen, say so before any work.
  }
  while (!ahead.empty()) {
    const Action action = std::move(ahead.front());
    ahead.pop_front();
    rows_ahead_ -= rows_to_fill(action);
    put_first(carry_out(action));
    headway_.actions.insert(sql_of(action));
  }
  append(said_, plan.outcome);
  return said_;
}

std::vector<Action> Executor::carry_out(const Action& action) {
  const Strings store = action.state ? server_.store(action.state->migration()) : Strings();
  const bool done = !action.done.empty() && server_.scan(action.done).at(0).at(0).boolean();
  if (const auto* later = std::get_if<Later>(&action.work); later && !done) {
    if (!later->outline.empty()) {
      listener_.note("working: " + action.purpose);
    }
    return later->plan();
  }
  const auto* change = std::get_if<Change>(&action.work);
  if (!done && change && change->transactional) {
    Change whole = *change;
    append(whole.statements, store);
    perform(whole);
    return {};
  }
  try {
    if (!done) {
      const auto* online = std::get_if<Online>(&action.work);
      if ((online && online->announced) || (change && change->is_slow())) {
        listener_.note("working: " + action.purpose);
      }
      perform(action.work);
    }
  } catch (const DatabaseError& error) {
    if (is_connection_failure(error)) {
      throw;
    }
    if (auto others = recover(action, error); !others.empty()) {
      return others;
    }
    throw;
  }
  perform(Change{.statements = store});
  return {};
}

std::vector<Action> Executor::recover(const Action& action, const DatabaseError& error) {
  for (const Work& work : action.undo) {
    perform(work);
  }
  auto others = action.instead ? action.instead(error) : std::vector<Action>();
  if (others.empty() && !action.on_violation.empty() && error.sqlstate().starts_with("23")) {
    refuse(Code::verification_failed, action.on_violation);
  }
  return others;
}

void Executor::perform(const Work& work) {
  std::visit([this](const auto& alternative) { this->perform(alternative); }, work);
}

void Executor::perform(const Change& change) {
  const TableNames watched = broke_statements_ ? TableNames() : change.locks.tables;
  const std::string before = server_.row_types(watched);
  try_until_done(change);
  if (server_.row_types(watched) != before) {
    broke_statements_ = true;
    listener_.note(
        "columns have changed: a prepared statement that returns them, or *, now fails with "
        "\"cached plan must not change result type\". Recycle the connections of any application "
        "that prepares statements");
  }
}

void Executor::try_until_done(const Change& change) {
  if (change.is_slow()) {
    pace(0);
  }
  Wait wait(listener_, options_);
  for (unsigned attempt = 0; !change.statements.empty(); ++attempt) {
    if (change.is_due && !change.is_due()) {
      return;
    }
    const auto start = Clock::now();
    if (server_.try_change(change, attempt)) {
      return;
    }
    // The application gets twice as long as it may have been held up.
    const Seconds held = std::min<Seconds>(Clock::now() - start, options_.lock_timeout);
    wait.pause(2 * held + Seconds(0.01), [&] { return server_.describe_holders(change.locks); });
    // To a snapshot that was taken during the last try, a rewritten table would be empty.
    if (change.rewriting > Seconds(0)) {
      perform(Await());
    }
  }
}

void Executor::perform(const Online& online) {
  pace(0);
  for (const std::string& statement : online.statements) {
    server_.run(statement);
  }
}

void Executor::perform(const Await& /*await*/) {
  OpenTransactions older = server_.open_transactions(true);
  Wait wait(listener_, options_);
  while (!older.empty()) {
    wait.pause(Seconds(0.02), [&] { return "an older transaction: " + older.begin()->second; });
    const OpenTransactions open = server_.open_transactions(false);
    std::erase_if(older, [&](const auto& entry) { return !open.contains(entry.first); });
  }
}

void Executor::perform(const Proof& proof) {
  Strings faults = proof.faults;
  append(faults, proof.search ? proof.search() : Strings());
  for (const std::string& query : proof.queries) {
    for (const Row& row : server_.scan(query)) {
      (row.at(1).boolean() ? faults : said_).push_back(row.at(0).text());
    }
  }
  refuse_if_any(proof.code, proof.headline, faults);
}

void Executor::perform(const Later& /*later*/) {
  throw std::logic_error("work that is planned later cannot undo other work");
}

void Executor::perform(const Fill& fill) {
  first_fill_ = first_fill_.value_or(Clock::now());
  std::int64_t written = 0;
  std::optional<Wait> stuck;
  for (Pass pass = run_pass(fill); pass.found > 0; pass = run_pass(fill)) {
    written += pass.written;
    if (pass.left_none || (fill.counted && pass.written == pass.found)) {
      break;
    }
    if (pass.written > 0 || !stuck) {
      stuck.emplace(listener_, options_);
    }
    if (pass.written < pass.found) {
      stuck->pause(Seconds(pass.written > 0 ? 0 : 0.2), [&] {
        return count_of(pass.found, "row") + " of " + shown(fill.table) +
               " that other sessions have locked";
      });
    }
  }
  if (!fill.subject.empty()) {
    said_.push_back("Filled " + count_of(written, "row") + " of " + fill.subject + ".");
  }
}

Executor::Pass Executor::run_pass(const Fill& fill) {
  Pass pass;
  double visited = 0;
  std::int64_t vacuumed = 0;
  listener_.progress({.table = shown(fill.table)});
  pass.left_none = server_.for_each_batch(fill, [&](const Batch& batch) {
    pass.found = batch.rows_in_pass;
    pass.written += write_batch(fill, batch);
    visited += static_cast<double>(batch.rows);
    const auto found = static_cast<double>(pass.found);
    listener_.progress({shown(fill.table), visited / found, time_left(found - visited)});
    if (!fill.vacuum.empty() &&
        pass.written - vacuumed >= std::max(pass.found / vacuums_per_pass, least_rows_per_vacuum)) {
      server_.run(fill.vacuum);
      vacuumed = pass.written;
    }
  });
  return pass;
}

std::int64_t Executor::write_batch(const Fill& fill, const Batch& batch) {
  std::int64_t written = 0;
  std::int64_t rows = 0;
  do {
    rows = server_.write_batch(fill, batch);
    written += rows;
    headway_.rows += rows;
    rows_written_ += static_cast<double>(rows);
    pace(rows);
  } while (rows == batch_size(options_) && written < batch.rows);
  return written;
}

void Executor::pace(std::int64_t rows) {
  if (options_.rows_per_second) {
    const Seconds allowed(static_cast<double>(rows) / *options_.rows_per_second);
    pause_for(allowed - (Clock::now() - last_batch_));
  }
  Wait wait(listener_, options_);
  while (options_.max_lag && server_.replica_lag() > *options_.max_lag) {
    wait.pause(Seconds(0.1), [] { return "a replica that is further behind than --max-lag"; });
  }
  last_batch_ = Clock::now();
}

std::optional<Seconds> Executor::time_left(double rows_left_here) const {
  const Seconds spent = Clock::now() - first_fill_.value_or(Clock::now());
  if (spent < Seconds(1) || rows_written_ < 1) {
    return std::nullopt;
  }
  return spent * (rows_left_here + std::max(rows_ahead_, 0.0)) / rows_written_;
}

}  // namespace idmill::db::migrate
