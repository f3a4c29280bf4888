#include "db/migrate/postgresql/session.hpp"

#include <algorithm>
#include <cmath>
#include <span>

#include "db/migrate/model/stored.hpp"
#include "db/migrate/postgresql/catalog.hpp"
#include "db/migrate/postgresql/object_names.hpp"
#include "db/migrate/postgresql/sql.hpp"

namespace idmill::db::migrate::postgresql {
namespace {

constexpr int oldest_server = 150000;
/// Each holds the application up for the whole lock timeout.
constexpr int most_overruns = 5;
constexpr std::string_view catalog_path = "pg_catalog, pg_temp";

std::string lock_statement(std::span<const TableName> tables, std::string_view mode) {
  const Strings list = each(tables, [](const TableName& table) { return quote(table); });
  return "LOCK TABLE " + join(list, ", ") + " IN " + std::string(mode) + " MODE;";
}

}  // namespace

bool met_lock(const DatabaseError& error) {
  return error.sqlstate() == "55P03" || error.sqlstate() == "57014" || error.sqlstate() == "40P01";
}

std::string set_local(const std::string& setting, Seconds time) {
  // Zero would mean no limit.
  const auto milliseconds = std::clamp(time.count() * 1000, 1.0, 2e9);
  return "SET LOCAL " + setting + " = " + std::to_string(std::llround(milliseconds)) + ";";
}

Session::Session(const Url& url, bool read_only, const Options& options)
    : connection_(connect(url, {.read_only = read_only})), options_(options) {
  if (connection_->version().number < oldest_server) {
    refuse(Code::unsupported_server,
           "db migrate needs PostgreSQL 15 or later, and this is " + describe_server(*connection_));
  }
  if (!read_only && !connection_->claim_session()) {
    refuse(Code::pooled_connection,
           "this step needs a session of its own, and the pooler lends this one to others between "
           "transactions. Nothing was changed: connect to the server directly, or in session mode");
  }
  const Row path = read("user_path").at(0);
  user_path_ = path[0].text();
  first_schema_ = path[1].text();
  apply_settings();
  deadlock_timeout_ = std::chrono::milliseconds(read_value("deadlock_timeout").integer());
  try {
    // Without this, an index build outlives a killed client, and the next run must wait for it.
    if (!read_only) {
      connection_->set("client_connection_check_interval", "200");
    }
  } catch (const DatabaseError& error) {
    if (error.sqlstate() != "22023") {  // A server on Windows has no such check.
      throw;
    }
  }
}

void Session::apply_settings() {
  forget_catalogs();
  connection_->set("search_path", catalog_path);
  for (const Row& setting : read("session_settings")) {
    connection_->set(setting[0].text(), setting[1].text());
  }
}

void Session::swap_connection(std::unique_ptr<Connection>& other) {
  forget_catalogs();
  connection_.swap(other);
}

const Catalog& Session::catalog() {
  if (!whole_catalog_) {
    whole_catalog_ = std::make_shared<Catalog>(*this);
  }
  return *whole_catalog_;
}

const Catalog& Session::catalog(const TableNames& tables) {
  auto& kept = catalogs_[tables];
  if (!kept) {
    kept = std::make_shared<Catalog>(*this, tables);
  }
  return *kept;
}

void Session::forget_catalogs() {
  whole_catalog_.reset();
  catalogs_.clear();
}

Rows Session::read(std::string_view name, const Parameters& parameters, const Bindings& bindings) {
  return connection_->query(statement(name, bindings), parameters);
}

Value Session::read_value(std::string_view name, const Parameters& parameters) {
  return connection_->query_value(statement(name), parameters);
}

Strings Session::read_list(std::string_view name, const Parameters& parameters,
                           const Bindings& bindings) {
  return each(read(name, parameters, bindings), [](const Row& row) { return row[0].text(); });
}

Premise Session::premise(const std::string& query) {
  return {query, connection_->query_value(query).text()};
}

Rows Session::scan(const std::string& sql, const Parameters& parameters) {
  Transaction transaction(*connection_, "BEGIN; SET LOCAL search_path = " + user_path_);
  Rows rows = connection_->query(sql, parameters);
  transaction.commit();
  return rows;
}

void Session::run(const std::string& sql) {
  forget_catalogs();
  connection_->set("search_path", user_path_);
  try {
    connection_->execute(sql);
  } catch (const DatabaseError& error) {
    if (!is_connection_failure(error)) {
      connection_->set("search_path", catalog_path);
    }
    throw;
  }
  connection_->set("search_path", catalog_path);
}

// This mode blocks no reader or writer, so it can wait until the server cancels an autovacuum.
void Session::outwait_vacuums(const TableNames& tables) {
  if (!tables.empty()) {
    connection_->execute(set_local("lock_timeout", 2 * deadlock_timeout_) +
                         lock_statement(tables, "SHARE UPDATE EXCLUSIVE"));
  }
}

void Session::acquire(const Locks& locks, unsigned attempt) {
  TableNames tables = locks.tables;
  const std::string_view mode =
      locks.blocks == Blocks::everybody ? "ACCESS EXCLUSIVE" : "SHARE ROW EXCLUSIVE";
  outwait_vacuums(tables);

  // Holding one table while waiting for another can deadlock with the application. Leave before
  // the server looks for a victim, and try another order next time.
  Seconds limit = options_.lock_timeout;
  if (tables.size() + locks.on_views.size() > 1) {
    limit = std::min(limit, deadlock_timeout_ / 2);
    std::ranges::rotate(tables, tables.begin() + static_cast<long>(attempt % tables.size()));
  }
  Strings statements = locks.on_views;
  statements.push_back(lock_statement(std::span(tables).first(1), mode));
  if (tables.size() > 1) {
    statements.push_back(lock_statement(std::span(tables).subspan(1), mode));
  }
  const auto start = Clock::now();
  for (const std::string& sql : statements) {
    // Such a deadlock is likelier than a slow holder, so most tries give up early.
    const bool hasty = &sql != statements.data() && attempt % 7 != 6;
    const Seconds left = limit - (Clock::now() - start);
    // lock_timeout is for each lock, and a partitioned table has many.
    connection_->execute(set_local("statement_timeout", std::max(left, Seconds(0.05))) +
                         set_local("lock_timeout", hasty ? left / 10 : left) + sql);
  }
  connection_->execute("SET LOCAL statement_timeout = 0;" + set_local("lock_timeout", limit));
}

bool Session::try_change(const Change& change, unsigned attempt) {
  forget_catalogs();
  bool has_locks = false;
  try {
    Transaction transaction(*connection_,
                            "BEGIN;" + set_local("lock_timeout", options_.lock_timeout));
    if (!change.locks.tables.empty()) {
      acquire(change.locks, attempt);
    }
    has_locks = true;
    if (change.premise &&
        connection_->query_value(change.premise->query).text() != change.premise->answer) {
      refuse(Code::schema_changed, "the schema changed while this step prepared: run it again");
    }
    if (change.recheck) {
      change.recheck();
    }
    connection_->execute("SET LOCAL search_path = " + user_path_ + ";" +
                         join(change.statements, ";\n"));
    transaction.commit();
    return true;
  } catch (const DatabaseError& error) {
    if (!met_lock(error)) {
      throw;
    }
    if (has_locks && !change.on_overrun.empty() && error.sqlstate() == "57014" &&
        ++overruns_ >= most_overruns) {
      refuse(Code::rewrite_too_slow, change.on_overrun);
    }
    return false;
  }
}

std::string Session::describe_holders(const Locks& locks) {
  Strings held;
  for (const TableName& table : locks.tables) {
    const Value holders = read_value("lock_holders", {quote(table)});
    if (!holders.is_null()) {
      held.push_back(shown(table) + " (used by process " + holders.text() + ")");
    }
  }
  if (locks.tables.empty()) {
    return "a lock on the migration's own objects";
  }
  return "a lock on " + (held.empty() ? shown(locks.tables) : join(held, ", "));
}

std::string Session::row_types(const TableNames& tables) {
  if (tables.empty()) {
    return {};
  }
  const Strings names = each(tables, [](const TableName& table) { return literal(quote(table)); });
  return read("row_types", {}, {{"names", join(names, ", ")}}).at(0)[0].text();
}

bool Session::for_each_batch(const Fill& fill, const std::function<void(const Batch&)>& visit) {
  // The server keeps the list, not the client.
  scan("DECLARE batches CURSOR WITH HOLD FOR " + fill.batches);
  for (Rows rows; !(rows = connection_->query("FETCH 100 FROM batches")).empty();) {
    for (const Row& row : rows) {
      visit({row[0].text(), row[1].text(), row[2].text(), row[3].integer(), row[4].integer()});
    }
  }
  connection_->execute("CLOSE batches");
  return false;
}

std::int64_t Session::write_batch(const Fill& fill, const Batch& batch) {
  try {
    // Statements sent together are one transaction, which holds no row across a round trip.
    return static_cast<std::int64_t>(connection_->execute(
        "SET LOCAL search_path = " + user_path_ + ";" +
        set_local("lock_timeout", std::min(options_.lock_timeout, deadlock_timeout_ / 2)) +
        "SET LOCAL idmill.start = '(" + batch.start + ",0)'; SET LOCAL idmill.stop = '(" +
        batch.end + ",0)'; SET LOCAL idmill.slice = " + batch.slice + ";" +
        join(fill.batch, ";\n")));
  } catch (const DatabaseError& error) {
    if (!met_lock(error)) {
      throw;
    }
    return 0;
  }
}

OpenTransactions Session::open_transactions(bool at_work) {
  OpenTransactions open;
  for (const Row& row : read("open_transactions", {at_work ? "true" : "false"})) {
    open[row[0].text()] = row[1].text();
  }
  return open;
}

// A replica that has stopped reports no lag, so the places that it has not reached are timed here.
Seconds Session::replica_lag() {
  if (read_value("is_aurora").boolean()) {
    refuse(Code::bad_option,
           "--max-lag cannot see Aurora's replicas, which replay no log: give --max-rate instead");
  }
  const Row row = read("replicas").at(0);
  if (row[0].boolean()) {
    refuse(Code::bad_option,
           "--max-lag cannot see how far the replicas are: GRANT pg_read_all_stats to this role");
  }
  const auto now = Clock::now();
  if (unreplayed_.empty() || unreplayed_.back().first < row[1].integer()) {
    unreplayed_.emplace_back(row[1].integer(), now);
  }
  while (!unreplayed_.empty() && (row[2].is_null() || unreplayed_[0].first <= row[2].integer())) {
    unreplayed_.pop_front();
  }
  return unreplayed_.empty()
             ? Seconds(0)
             : std::max<Seconds>(now - unreplayed_[0].second, Seconds(row[3].real()));
}

Strings Session::store(const Migration& migration) {
  return store_in(quote(state_table(migration.chosen.at(0))), migration,
                  literal(encode(migration)));
}

bool Session::take_turn(const TableName& table) {
  return read_value("take_turn", {quote(table)}).boolean();
}

bool Session::lost_deadlock(const DatabaseError& error) const {
  return error.sqlstate() == "40P01";
}

}  // namespace idmill::db::migrate::postgresql
