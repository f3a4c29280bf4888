#include "db/migrate/mysql/session.hpp"

#include <mysqld_error.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>

#include "db/interrupt.hpp"
#include "db/migrate/model/names.hpp"
#include "db/migrate/model/stored.hpp"
#include "db/migrate/mysql/catalog.hpp"
#include "db/migrate/mysql/crash_leftovers.hpp"
#include "db/migrate/mysql/lock_watch.hpp"
#include "db/migrate/mysql/sql.hpp"
#include "db/migrate/run/executor.hpp"
#include "db/schema/mysql_locks.hpp"

namespace idmill::db::migrate::mysql {
namespace {

constexpr int oldest_mysql = 80023;
constexpr int oldest_mariadb = 101100;
/// MySQL's own errors.
constexpr int lock_nowait = 3572;
/// MySQL 9 cannot list transactions while one's statement holds an emoji or a binary value.
constexpr int unconvertible_text = 3854;
constexpr int too_many_row_versions = 4092;
constexpr unsigned tries_without_waiting = 20;

std::string turn_name(const TableName& table) { return literal("idmill " + digest(quote(table))); }

void await_catalog(Wait& wait) {
  wait.pause(Seconds(0.05),
             [] { return "a table that another session has locked or is changing"; });
}

bool changes_nothing(const std::string& sql) {
  return sql.starts_with("SET ") || sql.starts_with("LOCK ");
}

/// The catalog does not show all that stands in the way, such as the column that a dropped FULLTEXT
/// index leaves. A rebuild that `plan` did not announce is for the user to start.
void explain_if_not_instant(const Change& change, const DatabaseError& error) {
  if (change.effort == Effort::instant &&
      contains(std::array{ER_ALTER_OPERATION_NOT_SUPPORTED, ER_ALTER_OPERATION_NOT_SUPPORTED_REASON,
                          too_many_row_versions},
               error.number())) {
    const TableName& table = change.locks.tables.at(0);
    refuse(Code::unsupported_schema,
           "the server cannot change " + shown(table) + " instantly (" + error.what() +
               "). Rebuild it online, and run the step again",
           {"ALTER TABLE " + quote(table) + " FORCE, ALGORITHM=INPLACE, LOCK=NONE"});
  }
}

}  // namespace

bool met_lock(const DatabaseError& error) {
  return contains(
      std::array{ER_LOCK_WAIT_TIMEOUT, ER_LOCK_DEADLOCK, ER_QUERY_INTERRUPTED, lock_nowait},
      error.number());
}

Strings name_parts(std::string_view spelling) {
  const sql::Tokens tokens(spelling, sql::Dialect::option);
  Strings parts;
  for (std::size_t first = 0; first <= tokens.size();) {
    const auto dot =
        std::find(tokens.begin() + static_cast<std::ptrdiff_t>(first), tokens.end(), ".");
    const auto end = static_cast<std::size_t>(dot - tokens.begin());
    const bool quoted = tokens[first].kind == sql::Token::Kind::quoted_name;
    if (end == first || (quoted && enclose(tokens[first].name(), tokens[first].text[0]) !=
                                       tokens.span(first, end - 1))) {
      return {};
    }
    parts.push_back(quoted ? tokens[first].name() : std::string(tokens.span(first, end - 1)));
    first = end + 1;
  }
  return contains(parts, "") ? Strings() : parts;
}

Session::Session(const Url& url, bool read_only, const Options& options, const Listener& listener)
    : url_(url),
      connection_(connect(url, {.read_only = read_only})),
      options_(options),
      listener_(listener) {
  if (connection_->version().number < (is_mariadb() ? oldest_mariadb : oldest_mysql)) {
    refuse(Code::unsupported_server,
           "db migrate needs MySQL 8.0.23 or MariaDB 10.11, or later, and this is " +
               describe_server(*connection_));
  }
  // Reads then lock no rows, and a MIXED binary log gets the backfill as rows.
  connection_->execute("SET SESSION TRANSACTION ISOLATION LEVEL READ COMMITTED");
  connection_->set(is_mariadb() ? "max_statement_time" : "max_execution_time", "0");
  if (is_mariadb()) {
    connection_->set("max_error_count", "65535");
  }
  reset();
  choose_database();
  for (const Row& row : read("settings")) {
    settings_[row[0].text()] = row[1].text();
  }
}

void Session::choose_database() {
  const Strings table = options_.tables.empty() ? Strings() : name_parts(options_.tables[0]);
  const Strings schema = name_parts(options_.schema.value_or(""));
  if (schema.size() == 1 || table.size() == 2) {
    connection_->execute("USE " + quote(schema.empty() ? table[0] : schema[0]));
  }
  database_ = connection_->query_value("SELECT DATABASE()").text();
  if (database_.empty() || (options_.schema && schema.size() != 1)) {
    refuse(Code::not_found, "name a database: in the URL, with --schema, or as DATABASE.TABLE");
  }
}

void Session::reset() {
  connection_->execute("ROLLBACK");
  connection_->execute("UNLOCK TABLES");
  connection_->execute(statement("session_settings"));
}

std::string Session::setting(const std::string& name) const {
  const auto found = settings_.find(name);
  return found == settings_.end() ? "" : found->second;
}

const Catalog& Session::catalog() {
  Wait wait(listener_, options_);
  while (!catalog_) {
    auto fresh = std::make_shared<const Catalog>(*this);
    if (contains(each(fresh->schema.unread, &Unread::reason), schema::catalog_in_flux)) {
      await_catalog(wait);
    } else {
      catalog_ = fresh;
    }
  }
  return *catalog_;
}

Rows Session::read(std::string_view name, const Bindings& bindings) {
  return scan(statement(name, bindings));
}

Rows Session::scan(const std::string& sql) {
  const bool asks_catalog = sql.find("information_schema.") != std::string::npos;
  for (Wait wait(listener_, options_);; await_catalog(wait)) {
    Rows rows = connection_->query(sql);
    if (!asks_catalog || !schema::skipped_locked_table(*connection_)) {
      return rows;
    }
  }
}

void Session::run(const std::string& sql) {
  catalog_.reset();
  connection_->execute(sql);
}

bool Session::try_change(const Change& change, unsigned attempt) {
  catalog_.reset();
  if (!watcher_) {
    watcher_ = connect(url_);
  }
  // A lock that is asked for holds others up, and can cost one of them a deadlock. MariaDB can take
  // one without asking, at an idle instant.
  if (is_mariadb() && !change.is_slow() && attempt < tries_without_waiting) {
    connection_->execute("SET SESSION lock_wait_timeout = 0, innodb_lock_wait_timeout = 0");
  } else {
    connection_->set("lock_wait_timeout",
                     std::to_string(std::llround(std::ceil(options_.lock_timeout.count()))));
  }
  const auto start = std::chrono::steady_clock::now();
  bool begun = false;
  try {
    const LockWatch watch(*watcher_, connection_->query_value("SELECT CONNECTION_ID()").text(),
                          options_.lock_timeout);
    for (const std::string& sql : change.statements) {
      if (is_mariadb()) {
        execute_past_leftovers(*connection_, sql);
      } else {
        connection_->execute(sql);
      }
      if (sql.starts_with("LOCK ")) {
        connection_->execute("SET SESSION lock_wait_timeout = 1, innodb_lock_wait_timeout = 1");
      }
      begun = begun || !changes_nothing(sql);
    }
  } catch (const DatabaseError& error) {
    if (!is_connection_failure(error)) {
      reset();
    }
    explain_if_not_instant(change, error);
    if (begun || !met_lock(error)) {
      throw;
    }
    return false;
  }
  reset();
  // Those who queued behind the lock must get through before the next, or their waits add up.
  if (change.statements.front().starts_with("LOCK ")) {
    pause_for(std::min<Seconds>(std::chrono::steady_clock::now() - start, options_.lock_timeout));
  }
  return true;
}

std::optional<Rows> Session::read_transactions(std::string_view name, const Bindings& bindings) {
  try {
    return read(name, bindings);
  } catch (const DatabaseError& error) {
    if (error.number() != unconvertible_text) {
      throw;
    }
    return std::nullopt;
  }
}

std::string Session::describe_holders(const Locks& locks) {
  Strings open;
  try {
    open = each(read_transactions("oldest_transactions").value_or(Rows()),
                [](const Row& row) { return row[1].text(); });
  } catch (const DatabaseError& error) {
    if (error.number() != ER_SPECIFIC_ACCESS_DENIED_ERROR) {
      throw;
    }
  }
  return "a lock on " + (locks.tables.empty() ? "the migration's state" : shown(locks.tables)) +
         (open.empty() ? "" : " (the oldest transactions: " + join(open, "; ") + ")");
}

// InnoDB renews its list only after nobody has read it for 0.1 s. The list is fresh if it shows
// this very query in a transaction of this session's.
OpenTransactions Session::open_transactions(bool /*at_work*/) {
  const std::string id = connection_->query_value("SELECT CONNECTION_ID()").text();
  for (Wait wait(listener_, options_);;) {
    const Row drawn = connection_->query("SELECT UUID(), RAND()").at(0);
    const Transaction own(*connection_, "START TRANSACTION WITH CONSISTENT SNAPSHOT");
    OpenTransactions open;
    bool is_fresh = false;
    const std::optional<Rows> listed =
        read_transactions("open_transactions", {{"mark", literal(drawn[0].text())}});
    for (const Row& row : listed.value_or(Rows())) {
      if (row[0].text() == id) {
        is_fresh = row[2].boolean();
      } else {
        open[row[1].text()] = row[1].text();
      }
    }
    if (is_fresh) {
      return open;
    }
    const std::string hindrance =
        listed ? "another session keeps reading"
               : "MySQL cannot give while a statement holds an emoji or a binary value";
    wait.pause(Seconds(0.1 + drawn[1].real() / 5),
               [&] { return "a fresh list of transactions, which " + hindrance; });
  }
}

Seconds Session::replica_lag() {
  if (!replicas_) {
    replicas_.emplace(*connection_, url_, options_.replicas);
  }
  return state_table_ ? replicas_->lag(*state_table_) : Seconds(0);
}

Strings Session::store(const Migration& migration) {
  return store_in(quote(state_table(migration.chosen.at(0))), migration,
                  literal(encode(migration)));
}

bool Session::take_turn(const TableName& table) {
  return connection_->query_value("SELECT GET_LOCK(" + turn_name(table) + ", 0)").boolean();
}

Value Session::turn_holder(const TableName& table) {
  return connection_->query_value("SELECT IS_USED_LOCK(" + turn_name(table) + ")");
}

bool Session::lost_deadlock(const DatabaseError& error) const { return met_lock(error); }

}  // namespace idmill::db::migrate::mysql
