#pragma once

// The ways in which a migration may touch PostgreSQL, each safe beside a live application.

#include <chrono>
#include <deque>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <utility>

#include "db/connection.hpp"
#include "db/migrate/run/server.hpp"

namespace idmill::db::migrate::postgresql {

struct Catalog;

/// A lock timeout, a statement timeout or a deadlock: nothing changed, and a retry may succeed.
bool met_lock(const DatabaseError& error);
/// The statement that gives the transaction a timeout.
std::string set_local(const std::string& setting, Seconds time);

class Session final : public Server {
 public:
  Session(const Url& url, bool read_only, const Options& options);

  const Options& options() const { return options_; }
  Connection& connection() { return *connection_; }
  /// The schemas that the connection searched when it opened, behind pg_catalog.
  const std::string& user_path() const { return user_path_; }
  /// The first of them, as SQL spells it. May be empty.
  const std::string& first_schema() const { return first_schema_; }
  Seconds deadlock_timeout() const { return deadlock_timeout_; }

  /// Gives the connection the settings that all else relies on.
  void apply_settings();
  /// From now on the session works through `other`, which gets the present connection.
  void swap_connection(std::unique_ptr<Connection>& other);
  /// In a transaction, makes the server cancel any autovacuum of the tables. It holds up nobody.
  void outwait_vacuums(const TableNames& tables);

  /// Every table, without definitions; or these tables and their neighbours, in full. Reading is
  /// most of a small step's work, so each is kept until this session next changes the schema.
  const Catalog& catalog();
  const Catalog& catalog(const TableNames& tables);

  /// Runs a named catalog query. Only pg_catalog is searched, so printed names are qualified.
  Rows read(std::string_view name, const Parameters& parameters = {},
            const Bindings& bindings = {});
  Value read_value(std::string_view name, const Parameters& parameters = {});
  Strings read_list(std::string_view name, const Parameters& parameters,
                    const Bindings& bindings = {});
  /// A query with its present answer.
  Premise premise(const std::string& query);
  /// Runs a query under the user's search path, which the user's functions may rely on.
  Rows scan(const std::string& sql, const Parameters& parameters);

  Rows scan(const std::string& sql) override { return scan(sql, {}); }
  void run(const std::string& sql) override;
  bool try_change(const Change& change, unsigned attempt) override;
  std::string describe_holders(const Locks& locks) override;
  std::string row_types(const TableNames& tables) override;
  bool for_each_batch(const Fill& fill, const std::function<void(const Batch&)>& visit) override;
  std::int64_t write_batch(const Fill& fill, const Batch& batch) override;
  OpenTransactions open_transactions(bool at_work) override;
  Seconds replica_lag() override;
  Strings store(const Migration& migration) override;
  bool take_turn(const TableName& table) override;
  bool lost_deadlock(const DatabaseError& error) const override;

 private:
  using Clock = std::chrono::steady_clock;

  void acquire(const Locks& locks, unsigned attempt);
  void forget_catalogs();

  std::unique_ptr<Connection> connection_;
  const Options& options_;
  std::string user_path_;
  std::string first_schema_;
  Seconds deadlock_timeout_{};
  /// How often a rewrite has run out of time.
  int overruns_ = 0;
  std::shared_ptr<const Catalog> whole_catalog_;
  std::map<TableNames, std::shared_ptr<const Catalog>> catalogs_;
  /// Places in the server's log that some replica has not reached, and when they were seen.
  std::deque<std::pair<std::int64_t, Clock::time_point>> unreplayed_;
};

}  // namespace idmill::db::migrate::postgresql
