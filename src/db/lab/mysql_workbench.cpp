// InnoDB has one cache and one set of counters for the whole server, and the lab changes neither.

#include <fmt/format.h>
#include <mysqld_error.h>

#include "db/lab/workbench.hpp"
#include "embedded/lab_mysql_leaves_sql.hpp"
#include "embedded/lab_mysql_sizes_sql.hpp"

namespace idmill::db::lab {
namespace {

bool is_denial(const DatabaseError& error) {
  const int number = error.number();
  return number == ER_TABLEACCESS_DENIED_ERROR || number == ER_DBACCESS_DENIED_ERROR ||
         number == ER_SPECIFIC_ACCESS_DENIED_ERROR;
}

/// In the DYNAMIC row format, where all of the lab's columns have a fixed size.
std::size_t leaf_record_bytes(const Key& key) {
  constexpr std::size_t header = 5;
  constexpr std::size_t transaction_id_and_undo_pointer = 13;
  const std::size_t rest = key.role == Role::public_id
                               ? sizeof(std::int64_t)
                               : transaction_id_and_undo_pointer + payload.size();
  return header + key.column.size + rest;
}

class MysqlWorkbench final : public ServerWorkbench {
 public:
  explicit MysqlWorkbench(const Url& url) : ServerWorkbench(url) {
    const Row row =
        connection().query("SELECT @@innodb_buffer_pool_size, DATABASE(), CURRENT_USER()").at(0);
    if (row[1].is_null()) {
      throw DatabaseError("the URL must name a database for the lab's tables");
    }
    setting_ = {.engine = describe_server(connection()),
                .cache_name = "buffer pool",
                .cache_bytes = static_cast<std::uint64_t>(row[0].integer())};
    database_ = connection().quote_name(row[1].text());
    const std::string& user = row[2].text();
    const std::size_t at = user.rfind('@');
    account_ = connection().quote_text(user.substr(0, at)) + "@" +
               connection().quote_text(user.substr(at + 1));
    find_leaves();
    find_splits();
    statements_of_others_ = statements_of_others();
  }

  void create(const Table& table) override {
    // A user who could not drop the table must not make it.
    connection().execute("DROP TABLE IF EXISTS " + table.name());
    create_with(table, "CREATE TABLE " + table.definition() +
                           " ENGINE=InnoDB ROW_FORMAT=DYNAMIC STATS_PERSISTENT=1 "
                           "STATS_AUTO_RECALC=0");
  }

  void insert(const Table& table, Records records) override {
    std::string sql = "INSERT INTO " + table.name() + " VALUES ";
    for (const Record& record : records) {
      sql += '(';
      if (table.key().role == Role::public_id) {
        sql += std::to_string(record.number) + ",";
      }
      sql.append(table.literal(record)).append(",'").append(payload).append("'),");
    }
    sql.pop_back();
    connection().execute(sql);
  }

  std::size_t look_up(const Table& table, Records records) override {
    return connection().query(table.lookup(records)).size();
  }

  Figures counters() override {
    Figures totals;
    totals.set(Figure::page_reads, status("GLOBAL", "Innodb_buffer_pool_reads"));
    totals.set(Figure::wal_bytes, status("GLOBAL", "Innodb_os_log_written"));
    if (has_splits_) {
      totals.set(Figure::page_splits, splits_monitor().at(0).at(0).real());
    }
    return totals;
  }

  void measure(const Table& table, std::uint64_t rows, Trial& trial) override {
    connection().query("ANALYZE NO_WRITE_TO_BINLOG TABLE " + table.name());
    const Row sizes = connection().query(embedded::lab_mysql_sizes_sql, {table.name()}).at(0);
    const bool secondary = table.key().role == Role::public_id;
    trial.figures.set(Figure::table_bytes, sizes[0].real());
    trial.figures.set(Figure::index_bytes, sizes[1].real());
    trial.tree_bytes = sizes[secondary ? 1 : 0].real();
    if (has_leaves_) {
      const Value leaves = leaf_bytes(table.name(), secondary ? "public_id" : "PRIMARY");
      trial.figures.set(Figure::leaf_fill,
                        static_cast<double>(rows * leaf_record_bytes(table.key())) / leaves.real());
    }
  }

  Setting finish() override {
    const std::int64_t others = statements_of_others() - statements_of_others_;
    setting_.notes.push_back(
        "InnoDB counts page reads, splits and redo (WAL) for the whole server. " +
        (others <= 0
             ? "No other session ran a statement meanwhile."
             : fmt::format("Other sessions ran {} meanwhile, whose work is included.",
                           others == 1 ? "a statement"
                                       : show(static_cast<double>(others)) + " statements")));
    if (has_splits_) {
      setting_.notes.emplace_back(
          "InnoDB counts each page added at the end as a split, so splits say little.");
    }
    return setting_;
  }

  std::string advice(const DatabaseError& error) const override {
    return is_denial(error)
               ? fmt::format("the lab needs: GRANT CREATE, DROP, INSERT, SELECT ON {}.* TO {};",
                             database_, account_)
               : "";
  }

 private:
  std::int64_t status(std::string_view scope, std::string_view name) {
    return connection()
        .query(fmt::format("SHOW {} STATUS LIKE '{}'", scope, name))
        .at(0)
        .at(1)
        .integer();
  }

  std::int64_t statements_of_others() {
    const std::int64_t all = status("GLOBAL", "Questions");
    return all - status("SESSION", "Questions");
  }

  Value leaf_bytes(std::string_view table, std::string_view index) {
    return connection().query_value(embedded::lab_mysql_leaves_sql, {table, index});
  }

  /// No row while the monitor is off.
  Rows splits_monitor() {
    return connection().query(
        fmt::format("SELECT count FROM information_schema.innodb_metrics WHERE name = "
                    "'index_page_splits' AND {}",
                    engine() == Engine::mariadb ? "enabled" : "status = 'enabled'"));
  }

  template <class Query>
  static bool is_allowed(Query query) {
    try {
      query();
      return true;
    } catch (const DatabaseError& error) {
      if (!is_denial(error)) {
        throw;
      }
      return false;
    }
  }

  void find_leaves() {
    has_leaves_ = is_allowed([&] { leaf_bytes("", ""); });
    if (!has_leaves_) {
      setting_.unavailable.push_back(
          {Figure::leaf_fill, "The user may not read InnoDB's index statistics.",
           fmt::format("GRANT SELECT ON mysql.innodb_index_stats TO {};", account_)});
    }
  }

  void find_splits() {
    const std::string turn_on = "SET GLOBAL innodb_monitor_enable = 'index_page_splits';";
    if (!is_allowed([&] { has_splits_ = !splits_monitor().empty(); })) {
      setting_.unavailable.push_back(
          {Figure::page_splits, "The user may not read InnoDB's monitors.",
           fmt::format("GRANT PROCESS ON *.* TO {}; {}", account_, turn_on)});
    } else if (!has_splits_) {
      setting_.unavailable.push_back({Figure::page_splits, "InnoDB's monitor is off.", turn_on});
    }
  }

  std::string database_;
  std::string account_;
  bool has_leaves_ = false;
  bool has_splits_ = false;
  std::int64_t statements_of_others_ = 0;
  Setting setting_;
};

}  // namespace

std::unique_ptr<Workbench> mysql_workbench(const Url& url) {
  return std::make_unique<MysqlWorkbench>(url);
}

}  // namespace idmill::db::lab
