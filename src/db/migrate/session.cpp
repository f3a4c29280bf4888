#include "db/migrate/session.hpp"

#include <algorithm>
#include <cmath>

namespace idmill::db::migrate {
namespace {

using Clock = std::chrono::steady_clock;

constexpr int oldest_server = 150000;
constexpr std::string_view catalog_path = "SET search_path = pg_catalog, pg_temp";

/// A lock timeout, a statement timeout or a deadlock: nothing changed, and a retry may succeed.
bool met_lock(const DatabaseError& error) {
  return error.sqlstate() == "55P03" || error.sqlstate() == "57014" || error.sqlstate() == "40P01";
}

std::string set_local(const std::string& setting, Seconds time) {
  // Zero would mean no limit.
  const auto milliseconds = std::clamp(time.count() * 1000, 1.0, 2e9);
  return "SET LOCAL " + setting + " = " + std::to_string(std::llround(milliseconds)) + ";";
}

std::string lock_statement(std::span<const Table> tables, std::string_view mode) {
  Strings list;
  std::ranges::transform(tables, std::back_inserter(list), &Table::sql);
  return "LOCK TABLE " + join(list, ", ") + " IN " + std::string(mode) + " MODE;";
}

std::string describe_holders(Session& session, const Locks& locks) {
  Strings held;
  for (const Table& table : locks.tables) {
    const Value holders = session.read_value("lock_holders", {table.sql()});
    held.push_back(table.shown() +
                   (holders.is_null() ? "" : " (used by process " + holders.text() + ")"));
  }
  return "a lock on " + (held.empty() ? "the migration's own objects" : join(held, ", "));
}

}  // namespace

void refuse(const std::string& headline, const Strings& reasons) {
  throw Error(Errc::invalid_argument,
              reasons.empty() ? headline : headline + ":\n  - " + join(reasons, "\n  - "));
}

void refuse_if_any(const std::string& headline, const Strings& reasons) {
  if (!reasons.empty()) {
    refuse(headline, reasons);
  }
}

void Wait::pause(Seconds time, const std::function<std::string()>& awaited) {
  const Seconds waited = Clock::now() - start_;
  if (waited > patience_) {
    refuse("gave up waiting for " + awaited() + "; run the step again to resume");
  }
  if (waited > next_note_) {
    listener_.note("waiting for " + awaited());
    next_note_ = waited + Seconds(30);
  }
  pause_for(time);
}

Session::Session(const Url& url, bool read_only, const Options& options, const Listener& listener)
    : connection_(connect(url, {.read_only = read_only})), options_(options), listener_(listener) {
  if (connection_->version().number < oldest_server) {
    refuse("db migrate needs PostgreSQL 15 or later, and this is " + describe_server(*connection_));
  }
  user_path_ = read_value("user_path").text();
  connection_->execute(catalog_path);
  read("session_settings");
  deadlock_timeout_ = std::chrono::milliseconds(read_value("deadlock_timeout").integer());
  try {
    // Without this, an index build outlives a killed client, and the next run must wait for it.
    connection_->execute("SET client_connection_check_interval = 200");
  } catch (const DatabaseError& error) {
    if (error.sqlstate() != "22023") {  // A server on Windows has no such check.
      throw;
    }
  }
}

Rows Session::read(std::string_view name, const Parameters& parameters, const Words& words) {
  return connection_->query(statement(name, words), parameters);
}

Value Session::read_value(std::string_view name, const Parameters& parameters) {
  return connection_->query_value(statement(name), parameters);
}

Strings Session::read_list(std::string_view name, const Parameters& parameters,
                           const Words& words) {
  Strings list;
  for (const Row& row : read(name, parameters, words)) {
    list.push_back(row[0].text());
  }
  return list;
}

Rows Session::scan(const std::string& sql, const Parameters& parameters) {
  Transaction transaction(*connection_, "BEGIN; SET LOCAL search_path = " + user_path_);
  Rows rows = connection_->query(sql, parameters);
  transaction.commit();
  return rows;
}

void Session::run(const std::string& sql) {
  if (rehearsing()) {
    describe(sql + ";");
    return;
  }
  connection_->execute("SET search_path = " + user_path_);
  try {
    connection_->execute(sql);
  } catch (const DatabaseError& error) {
    if (!is_connection_failure(error)) {
      connection_->execute(catalog_path);
    }
    throw;
  }
  connection_->execute(catalog_path);
}

void Session::acquire(Locks locks, unsigned attempt) {
  auto& tables = locks.tables;
  // This mode blocks no reader or writer, so it can wait until the server cancels an autovacuum.
  connection_->execute(set_local("lock_timeout", 2 * deadlock_timeout_) +
                       lock_statement(tables, "SHARE UPDATE EXCLUSIVE"));

  // Holding one table while waiting for another can deadlock with the application. Leave before
  // the server looks for a victim, and try another order next time.
  Seconds limit = options_.lock_timeout;
  if (tables.size() > 1) {
    limit = std::min(limit, deadlock_timeout_ / 2);
    std::ranges::rotate(tables, tables.begin() + static_cast<long>(attempt % tables.size()));
  }
  // lock_timeout is for each lock, and a partitioned table has many.
  const Seconds least{0.05};
  const auto start = Clock::now();
  connection_->execute(set_local("statement_timeout", std::max(limit, least)) +
                       set_local("lock_timeout", limit) +
                       lock_statement(std::span(tables).first(1), locks.mode));
  if (tables.size() > 1) {
    // Such a deadlock is likelier than a slow holder, so most tries give up early.
    const Seconds left = limit - (Clock::now() - start);
    connection_->execute(set_local("statement_timeout", std::max(left, least)) +
                         set_local("lock_timeout", attempt % 7 == 6 ? left : left / 10) +
                         lock_statement(std::span(tables).subspan(1), locks.mode));
  }
  connection_->execute("SET LOCAL statement_timeout = 0;" + set_local("lock_timeout", limit));
}

bool Session::try_change(const Locks& locks, unsigned attempt,
                         const std::function<Strings()>& statements) {
  try {
    Transaction transaction(*connection_);
    if (!locks.tables.empty()) {
      acquire(locks, attempt);
    }
    connection_->execute("SET LOCAL search_path = " + user_path_ + ";" + join(statements(), ";\n"));
    transaction.commit();
    return true;
  } catch (const DatabaseError& error) {
    if (!met_lock(error)) {
      throw;
    }
    return false;
  }
}

void Session::change(const Locks& locks, const std::function<Strings()>& statements) {
  if (rehearsing()) {
    if (const Strings list = statements(); !list.empty()) {
      describe("BEGIN;\n" +
               (locks.tables.empty() ? "" : lock_statement(locks.tables, locks.mode) + "\n") +
               join(list, ";\n") + ";\nCOMMIT;");
    }
    return;
  }
  Wait wait(listener_, options_.patience);
  for (unsigned attempt = 0;; ++attempt) {
    const auto start = Clock::now();
    if (try_change(locks, attempt, statements)) {
      return;
    }
    // The application gets twice as long as it may have been held up.
    const Seconds held = std::min<Seconds>(Clock::now() - start, options_.lock_timeout);
    wait.pause(2 * held + Seconds(0.01), [&] { return describe_holders(*this, locks); });
  }
}

std::uint64_t Session::update(const std::string& settings, const std::string& sql) {
  try {
    // Statements sent together are one transaction, which holds no row across a round trip.
    return connection_->execute(
        "SET LOCAL search_path = " + user_path_ + ";" +
        set_local("lock_timeout", std::min(options_.lock_timeout, deadlock_timeout_ / 2)) +
        settings + ";" + sql);
  } catch (const DatabaseError& error) {
    if (!met_lock(error)) {
      throw;
    }
    return 0;
  }
}

void Session::take_turn(const Table& table) {
  // Blocking on the lock would hold a snapshot, for which the other run's index build would wait.
  Wait wait(listener_, options_.patience);
  while (!read_value("take_turn", {table.sql()}).boolean()) {
    wait.pause(Seconds(0.05), [&] { return "another run that is migrating " + table.shown(); });
  }
}

void Session::describe(const std::string& text) {
  if (rehearsing()) {
    script_->push_back(text);
  }
}

void Session::note(const std::string& message) const {
  if (!rehearsing()) {
    listener_.note(message);
  }
}

}  // namespace idmill::db::migrate
