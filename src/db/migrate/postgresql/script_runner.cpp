#include "db/migrate/postgresql/script_runner.hpp"

#include <algorithm>
#include <exception>
#include <iterator>
#include <utility>

#include "db/migrate/postgresql/catalog.hpp"
#include "db/migrate/postgresql/sql.hpp"

namespace idmill::db::migrate::postgresql {
namespace {

/// Not a DatabaseError, so that no handler tries again while the transaction holds its other locks.
struct LockMissed : std::exception {};

/// Stands for a connection that is in a transaction, for code that takes it to be in autocommit: a
/// transaction of that code's is a savepoint, and a query that fails spoils no later one. Outside
/// a transaction, that code must only read.
class NestedConnection final : public Connection {
 public:
  /// `settings` undo the SET LOCAL of a nested transaction. Whoever changes anything through `real`
  /// must clear `saved`, which says that a savepoint holds all that has been changed.
  NestedConnection(Connection& real, std::string settings, bool& saved)
      : real_(real), settings_(std::move(settings)), saved_(saved) {}

  Engine engine() const noexcept override { return real_.engine(); }
  ServerVersion version() const override { return real_.version(); }
  std::string quote_text(std::string_view text) const override { return real_.quote_text(text); }
  void set(std::string_view name, std::string_view value) override {
    saved_ = false;
    real_.set(name, value);
  }
  void* native_handle() noexcept override { return real_.native_handle(); }

 private:
  Outcome run(const std::string& sql, const Parameters& parameters) override {
    try {
      return {.rows = run_nested(sql, parameters)};
    } catch (const DatabaseError& error) {
      if (met_lock(error)) {
        throw LockMissed();
      }
      throw;
    }
  }

  Rows run_nested(const std::string& sql, const Parameters& parameters) {
    if (sql.starts_with("BEGIN")) {
      nested_ = true;
      return real_.query("SAVEPOINT nested" + sql.substr(std::min(sql.find(';'), sql.size())));
    }
    if (sql == "COMMIT" || sql == "ROLLBACK") {
      nested_ = saved_ = false;
      return real_.query(sql == "COMMIT" ? "RELEASE nested;" + settings_
                                         : "ROLLBACK TO nested; RELEASE nested");
    }
    if (nested_) {
      return real_.query(sql, parameters);
    }
    // The tables are locked meanwhile, so the many queries of the catalog share one savepoint.
    if (!std::exchange(saved_, true)) {
      real_.execute("SAVEPOINT reading");
    }
    try {
      return real_.query(sql, parameters);
    } catch (const DatabaseError& error) {
      if (!is_connection_failure(error)) {
        real_.execute("ROLLBACK TO reading");
      }
      throw;
    }
  }

  // The real connection keeps its own limits, and cancels its own statements.
  void limit_statements(std::chrono::milliseconds /*limit*/) override {}
  void limit_silence(std::chrono::milliseconds /*limit*/) override {}
  void cancel() noexcept override {}

  Connection& real_;
  std::string settings_;
  bool& saved_;
  bool nested_ = false;
};

/// While one exists, the session works through a NestedConnection.
class Nesting {
 public:
  Nesting(Session& session, const std::string& settings, bool& saved)
      : session_(session),
        other_(std::make_unique<NestedConnection>(session.connection(), settings, saved)) {
    session_.swap_connection(other_);
  }
  Nesting(const Nesting&) = delete;
  Nesting& operator=(const Nesting&) = delete;
  ~Nesting() { session_.swap_connection(other_); }

 private:
  Session& session_;
  std::unique_ptr<Connection> other_;
};

class PostgresqlScriptRunner final : public ScriptRunner {
 public:
  explicit PostgresqlScriptRunner(Session& session)
      : session_(session),
        connection_(session.connection()),
        // The script holds some locks while it awaits others, and must leave before the server
        // looks for the victim of a deadlock.
        lock_limit_(set_local("lock_timeout", std::min(session.options().lock_timeout,
                                                       session.deadlock_timeout() / 2))) {}

  TableNames tables_called(const Strings& names) override {
    TableNames tables;
    std::ranges::transform(session_.scan(statement("tables_called", {{"names", literals(names)}})),
                           std::back_inserter(tables), table_in);
    return tables;
  }

  bool try_together(const TableNames& tables, const std::function<void()>& work) override {
    Transaction transaction(connection_);
    saved_ = false;
    try {
      const Nesting nesting(session_, own_settings(), saved_);
      Transaction preamble(session_.connection());
      session_.outwait_vacuums(tables);
      preamble.commit();
      work();
    } catch (const LockMissed&) {
      return false;
    }
    commit(transaction);
    return true;
  }

  // An unqualified CREATE goes to the first schema on the path, so it loses pg_catalog and pg_temp.
  void begin_script() override {
    application_name_ = connection_.query_value("SHOW application_name").text();
    const std::string& path = session_.user_path();
    const std::size_t start = path.find(',');
    connection_.execute("RESET row_security; RESET default_tablespace; SET LOCAL search_path = ''" +
                        path.substr(start, path.rfind(',') - start));
  }

  // Under EXECUTE the server itself refuses to end the transaction, however the text was split.
  void run_statement(const std::string& sql) override {
    try {
      connection_.execute(lock_limit_ + "DO " +
                          dollar_quoted("BEGIN EXECUTE " + literal(sql) + "; END"));
    } catch (const DatabaseError& error) {
      // A timeout that the script has set for itself would strike at every try.
      if (met_lock(error) && error.sqlstate() != "57014") {
        throw LockMissed();
      }
      throw;
    }
  }

  void end_script() override {
    connection_.execute("RESET SESSION AUTHORIZATION; RESET ROLE; RESET ALL");
    saved_ = false;
    connection_.set("application_name", literal(application_name_));
    session_.apply_settings();
    connection_.execute(own_settings());
    saved_ = false;
  }

 private:
  std::string own_settings() const {
    return lock_limit_ + "SET LOCAL search_path = pg_catalog, pg_temp";
  }

  void commit(Transaction& transaction) {
    const std::string id = connection_.query_value("SELECT pg_current_xact_id()").text();
    try {
      transaction.commit();
    } catch (const DatabaseError& error) {
      if (!is_connection_failure(error)) {
        throw;
      }
      refuse(Code::unknown_outcome,
             "the connection was lost while the script was being committed, so either all of it "
             "took effect or none. Before you run it again, look at the schema, or ask the same "
             "server: SELECT pg_xact_status('" +
                 id + "')");
    }
  }

  Session& session_;
  /// The real one, whichever the session uses.
  Connection& connection_;
  std::string lock_limit_;
  std::string application_name_;
  bool saved_ = false;
};

}  // namespace

std::unique_ptr<ScriptRunner> script_runner(Session& session) {
  return std::make_unique<PostgresqlScriptRunner>(session);
}

}  // namespace idmill::db::migrate::postgresql
