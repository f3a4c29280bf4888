#pragma once

// Carries actions out on MySQL or MariaDB.

#include <memory>
#include <optional>
#include <string>

#include "db/migrate/mysql/replicas.hpp"
#include "db/migrate/run/server.hpp"

namespace idmill::db::migrate::mysql {

struct Catalog;

class Session final : public Server {
 public:
  Session(const Url& url, bool read_only, const Options& options, const Listener& listener);

  Connection& connection() { return *connection_; }
  const Options& options() const { return options_; }
  /// The one database that the migration sees.
  const std::string& database() const { return database_; }
  bool is_mariadb() const { return connection_->engine() == Engine::mariadb; }

  /// The value of a variable that the template `settings` lists. Empty if the server has none such.
  std::string setting(const std::string& name) const;

  /// It is kept until this session next changes the schema. This, `read` and `scan` wait while the
  /// server would leave a locked table out.
  const Catalog& catalog();
  /// Runs a template.
  Rows read(std::string_view name, const Bindings& bindings = {});
  /// Where --max-lag leaves its marks.
  void keep_state_in(const TableName& table) { state_table_ = table; }
  /// The connection that has the table's turn; NULL if none has.
  Value turn_holder(const TableName& table);

  Rows scan(const std::string& sql) override;
  void run(const std::string& sql) override;
  bool try_change(const Change& change, unsigned attempt) override;
  std::string describe_holders(const Locks& locks) override;
  bool for_each_batch(const Fill& fill, const std::function<void(const Batch&)>& visit) override;
  std::int64_t write_batch(const Fill& fill, const Batch& batch) override;
  OpenTransactions open_transactions(bool at_work) override;
  Seconds replica_lag() override;
  Strings store(const Migration& migration) override;
  bool take_turn(const TableName& table) override;
  bool lost_deadlock(const DatabaseError& error) const override;

 private:
  void choose_database();
  /// Ends what a list of statements may have left: locks, a transaction, settings.
  void reset();
  /// Runs a template that lists InnoDB's transactions. None while the server cannot list them.
  std::optional<Rows> read_transactions(std::string_view name, const Bindings& bindings = {});
  /// The rows written, or none if it met a lock.
  std::optional<std::int64_t> write_range(const Fill& fill, const std::string& range);

  Url url_;
  std::unique_ptr<Connection> connection_;
  /// Ends the first one's waits for locks. Opened when it is first needed.
  std::unique_ptr<Connection> watcher_;
  const Options& options_;
  const Listener& listener_;
  std::string database_;
  Bindings settings_;
  std::shared_ptr<const Catalog> catalog_;
  std::optional<TableName> state_table_;
  std::optional<Replicas> replicas_;
};

/// A time-out, a deadlock or the watcher ended a wait: the statement changed nothing.
bool met_lock(const DatabaseError& error);

/// The parts of a dotted name, each bare or in backticks or double quotes. None when malformed.
Strings name_parts(std::string_view spelling);

}  // namespace idmill::db::migrate::mysql
