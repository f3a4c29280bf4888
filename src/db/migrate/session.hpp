#pragma once

// The ways in which a migration may touch the database, each safe beside a live application.

#include <chrono>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "db/connection.hpp"
#include "db/migrate/migrate.hpp"
#include "db/migrate/sql_text.hpp"

namespace idmill::db::migrate {

/// Throws an Error: the headline, then each reason on a line of its own.
[[noreturn]] void refuse(const std::string& headline, const Strings& reasons = {});
void refuse_if_any(const std::string& headline, const Strings& reasons);

struct Locks {
  std::vector<Table> tables;
  std::string_view mode = "ACCESS EXCLUSIVE";
};

/// Paces a loop that waits for other sessions, and says now and then what it waits for.
class Wait {
 public:
  Wait(const Listener& listener, Seconds patience) : listener_(listener), patience_(patience) {}

  /// Sleeps, or fails once the patience has run out.
  void pause(Seconds time, const std::function<std::string()>& awaited);

 private:
  const Listener& listener_;
  Seconds patience_;
  Seconds next_note_{2};
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

class Session {
 public:
  Session(const Url& url, bool read_only, const Options& options, const Listener& listener);

  const Options& options() const { return options_; }
  const Listener& listener() const { return listener_; }
  Connection& connection() { return *connection_; }
  /// The schemas that the connection searched when it opened, behind pg_catalog.
  const std::string& user_path() const { return user_path_; }

  /// Runs a named catalog query. Only pg_catalog is searched, so printed names are qualified.
  Rows read(std::string_view name, const Parameters& parameters = {}, const Words& words = {});
  Value read_value(std::string_view name, const Parameters& parameters = {});
  Strings read_list(std::string_view name, const Parameters& parameters, const Words& words = {});

  /// Runs a statement under the user's search path, which the user's functions may rely on.
  Rows scan(const std::string& sql, const Parameters& parameters = {});

  /// Runs a slow change that blocks no reader or writer, outside any transaction.
  void run(const std::string& sql);

  /// Runs quick changes in one transaction, trying until the locks come within the lock timeout.
  /// `statements` is called under the locks, once for each try that gets them.
  void change(const Locks& locks, const std::function<Strings()>& statements);

  /// Runs an UPDATE after its SET LOCAL statements. Returns the rows changed: none if it met a
  /// lock.
  std::uint64_t update(const std::string& settings, const std::string& sql);

  /// Waits until no other run works on this table, and keeps others out until the session ends.
  void take_turn(const Table& table);

  /// From now on, changes are added to `script` and not run.
  void rehearse_into(Strings& script) { script_ = &script; }
  bool rehearsing() const { return script_ != nullptr; }
  /// Adds to the script of a rehearsal, and otherwise does nothing.
  void describe(const std::string& text);
  void note(const std::string& message) const;

 private:
  void acquire(Locks locks, unsigned attempt);
  bool try_change(const Locks& locks, unsigned attempt, const std::function<Strings()>& statements);

  std::unique_ptr<Connection> connection_;
  const Options& options_;
  const Listener& listener_;
  std::string user_path_;
  Seconds deadlock_timeout_{};
  Strings* script_ = nullptr;
};

}  // namespace idmill::db::migrate
