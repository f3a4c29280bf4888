// Every statement runs under EXPLAIN ANALYZE, whose counts are exact, need no privilege and leave
// out the work of other sessions.

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "db/lab/workbench.hpp"
#include "embedded/lab_postgresql_access_sql.hpp"
#include "embedded/lab_postgresql_sizes_sql.hpp"

namespace idmill::db::lab {
namespace {

constexpr std::string_view insufficient_privilege = "42501";

/// No value has a character that an array's text would need to quote.
std::string array_text(const Table& table, Records records) {
  std::string text = "{";
  for (const Record& record : records) {
    text += table.key().column.type == Type::bytes ? as_uuid(record).to_string() : record.value;
    text += ',';
  }
  text.back() = '}';
  return text;
}

class PostgresqlWorkbench final : public ServerWorkbench {
 public:
  PostgresqlWorkbench(const Url& url, const Options& options)
      : ServerWorkbench(url), logged_(options.logged), checkpoint_rows_(options.checkpoint_rows) {
    if (!connection().claim_session()) {
      throw Error(Errc::invalid_argument,
                  "the lab needs a session of its own, and this URL leads to a transaction pooler; "
                  "connect directly, or through a session pooler");
    }
    // A table that was never analysed might be scanned in place of its index.
    for (const char* setting : {"enable_seqscan", "enable_bitmapscan", "jit"}) {
      connection().set(setting, "off");
    }
    if (!logged_) {
      connection().set(
          "temp_buffers",
          fmt::format("'{}kB'", options.cache_bytes.value_or(default_cache_bytes) / 1024));
    }
    setting_.engine = describe_server(connection());
    setting_.cache_name = logged_ ? "shared_buffers" : "temp_buffers";
    setting_.cache_bytes = static_cast<std::uint64_t>(
        connection()
            .query_value("SELECT pg_size_bytes(current_setting($1))", {setting_.cache_name})
            .integer());
    totals_.set(Figure::page_reads, 0);
    find_access();
    find_wal();
    note_full_page_writes();
  }

  void create(const Table& table) override {
    create_with(table,
                logged_ ? "CREATE TABLE " + table.definition() + " WITH (autovacuum_enabled = off)"
                        : "CREATE TEMPORARY TABLE " + table.definition());
  }

  void drop() override {
    try {
      ServerWorkbench::drop();
    } catch (const DatabaseError&) {
      // A temporary table goes with its session.
      if (logged_) {
        throw;
      }
    }
  }

  void insert(const Table& table, Records records) override {
    std::string columns;
    if (table.has_number()) {
      columns =
          fmt::format("generate_series({}, {}), ", records.front().number, records.back().number);
    }
    if (table.has_value()) {
      columns += fmt::format("unnest('{}'::{}[]), ", array_text(table, records),
                             table.key().column.type == Type::bytes ? table.column_type() : "text");
    }
    explain(fmt::format("INSERT INTO {} SELECT {}'{}'", table.name(), columns, payload));
  }

  void after_batch(Records records) override {
    const auto rows = static_cast<std::uint64_t>(records.back().number);
    if (checkpoint_rows_ != 0 &&
        rows / checkpoint_rows_ != (rows - records.size()) / checkpoint_rows_) {
      connection().execute("CHECKPOINT");
    }
  }

  std::size_t look_up(const Table& table, Records records) override {
    return explain(table.lookup(records));
  }

  Figures counters() override { return totals_; }

  void measure(const Table& table, std::uint64_t /*rows*/, Trial& trial) override {
    const Row sizes = connection().query(embedded::lab_postgresql_sizes_sql, {table.name()}).at(0);
    trial.figures.set(Figure::table_bytes, sizes[0].real());
    trial.figures.set(Figure::index_bytes, sizes[1].real());
    trial.tree_bytes = sizes[3].real();
    if (!density_query_.empty()) {
      trial.figures.set(Figure::leaf_fill,
                        connection().query_value(density_query_, {sizes[2].text()}).real() / 100);
    }
  }

  Setting finish() override { return setting_; }

  std::string advice(const DatabaseError& error) const override {
    return error.sqlstate() == insufficient_privilege ? "the lab needs: " + grant_to_run_ : "";
  }

 private:
  void find_access() {
    const Row row = connection().query(embedded::lab_postgresql_access_sql).at(0);
    user_ = row[0].text();
    grant_to_run_ =
        logged_ ? fmt::format("GRANT CREATE ON SCHEMA {} TO {};", row[2].text(), user_)
                : fmt::format("GRANT TEMPORARY ON DATABASE {} TO {};", row[1].text(), user_);
    const std::string& schema = row[3].text();
    const std::string grant_calls = fmt::format("GRANT pg_stat_scan_tables TO {};", user_);
    if (schema.empty()) {
      lack(Figure::leaf_fill, "The database lacks pgstattuple.",
           "CREATE EXTENSION pgstattuple; " + grant_calls);
    } else if (!row[4].boolean()) {
      lack(Figure::leaf_fill, "The user may not use the schema of pgstattuple.",
           fmt::format("GRANT USAGE ON SCHEMA {} TO {}; {}", schema, user_, grant_calls));
    } else if (!row[5].boolean()) {
      lack(Figure::leaf_fill, "The user may not call pgstatindex.", grant_calls);
    } else {
      density_query_ = "SELECT avg_leaf_density FROM " + schema + ".pgstatindex($1::oid::regclass)";
    }
  }

  void find_wal() {
    if (!logged_) {
      lack(Figure::wal_bytes,
           "Temporary tables write none. For ordinary ones, in the server's own cache, add",
           "--logged");
    } else if (checkpoint_rows_ == 0) {
      totals_.set(Figure::wal_bytes, 0);
      setting_.notes.emplace_back(
          "WAL differs by key mostly through the pages logged whole after each checkpoint. A short "
          "run meets none; --checkpoint-every 20000 forces them, for the whole server.");
    } else if (try_checkpoint()) {
      totals_.set(Figure::wal_bytes, 0);
      setting_.notes.push_back(fmt::format("A checkpoint was forced every {} rows.",
                                           fmt::group_digits(checkpoint_rows_)));
    } else {
      checkpoint_rows_ = 0;
      lack(Figure::wal_bytes, "The user may not force checkpoints.",
           fmt::format("GRANT pg_checkpoint TO {};", user_));
    }
  }

  void note_full_page_writes() {
    if (logged_ && connection().query_value("SHOW full_page_writes").text() == "off") {
      setting_.notes.emplace_back(
          "This server has full_page_writes off, so checkpoints add nothing to the WAL.");
    }
  }

  bool try_checkpoint() {
    try {
      connection().execute("CHECKPOINT");
      return true;
    } catch (const DatabaseError& error) {
      if (error.sqlstate() != insufficient_privilege) {
        throw;
      }
      return false;
    }
  }

  void lack(Figure figure, std::string reason, std::string remedy) {
    setting_.unavailable.push_back({figure, std::move(reason), std::move(remedy)});
  }

  /// Runs a statement, adds its work to the totals, and returns how many rows it gave.
  std::size_t explain(const std::string& statement) {
    const Value text = connection().query_value(
        "EXPLAIN (ANALYZE, BUFFERS, WAL, TIMING OFF, COSTS OFF, FORMAT JSON) " + statement);
    const nlohmann::json plan = nlohmann::json::parse(text.text()).at(0).at("Plan");
    const auto add = [&](Figure figure, const char* name) {
      if (const auto total = totals_.find(figure)) {
        totals_.set(figure, *total + plan.at(name).get<double>());
      }
    };
    add(Figure::page_reads, logged_ ? "Shared Read Blocks" : "Local Read Blocks");
    add(Figure::wal_bytes, "WAL Bytes");
    return plan.at("Actual Rows").get<std::size_t>();
  }

  bool logged_;
  std::uint64_t checkpoint_rows_;
  std::string user_;
  std::string grant_to_run_;
  /// Empty when the user cannot run it.
  std::string density_query_;
  Setting setting_;
  Figures totals_;
};

}  // namespace

std::unique_ptr<Workbench> postgresql_workbench(const Url& url, const Options& options) {
  return std::make_unique<PostgresqlWorkbench>(url, options);
}

}  // namespace idmill::db::lab
