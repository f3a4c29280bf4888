// Each table gets a scratch file of its own. In the user's file it would hold the write lock, and
// leave the file larger for good.

#include <fmt/format.h>
#include <sqlite3.h>

#include <filesystem>

#include "db/lab/workbench.hpp"
#include "embedded/lab_sqlite_tree_sql.hpp"

namespace idmill::db::lab {
namespace {

namespace fs = std::filesystem;

std::unique_ptr<Connection> open_file(const fs::path& path, const ConnectOptions& options) {
  return connect(Url{Scheme::sqlite, {{"dbname", path.string()}}}, options);
}

class SqliteWorkbench final : public Workbench {
 public:
  SqliteWorkbench(const std::optional<Url>& url, const Options& options)
      : cache_bytes_(options.cache_bytes.value_or(default_cache_bytes)) {
    if (sqlite3_compileoption_used("ENABLE_DBSTAT_VTAB") == 0) {
      throw DatabaseError("the lab needs an SQLite that was built with SQLITE_ENABLE_DBSTAT_VTAB");
    }
    if (!url || url->settings.at("dbname") == ":memory:") {
      folder_ = fs::temp_directory_path();
      return;
    }
    const fs::path path = fs::absolute(url->settings.at("dbname"));
    folder_ = path.parent_path();
    if (fs::exists(path)) {
      // Reading the schema proves that it is a database. A read-only connection would leave the
      // side files of one in WAL mode behind.
      const auto users = open_file(path, {});
      users->query("SELECT count(*) FROM sqlite_schema");
      page_bytes_ = users->query_value("PRAGMA page_size").integer();
    }
  }

  Engine engine() const override { return Engine::sqlite; }

  void create(const Table& table) override {
    const fs::path path = folder_ / (table.name() + ".db");
    connection_ = open_file(path, {.create = true});
    // With no journal SQLite needs no name for the file, and without one not even kill -9 leaves
    // it.
    fs::remove(path);
    connection_->execute(fmt::format(
        "PRAGMA journal_mode = OFF; PRAGMA page_size = {}; PRAGMA cache_size = -{}; "
        "PRAGMA mmap_size = 0; PRAGMA synchronous = OFF; PRAGMA locking_mode = EXCLUSIVE; "
        "CREATE TABLE {}{}",
        page_bytes_, cache_bytes_ / 1024, table.definition(),
        table.has_number() ? "" : " WITHOUT ROWID"));
    server_ = describe_server(*connection_);
  }

  void drop() override { connection_.reset(); }

  void insert(const Table& table, Records records) override {
    const std::string sql =
        fmt::format("INSERT INTO {} VALUES ({}{}'{}')", table.name(),
                    table.has_number() ? "?1, " : "", table.has_value() ? "?2, " : "", payload);
    connection_->execute("BEGIN");
    sqlite3_stmt* prepared = nullptr;
    expect(SQLITE_OK, sqlite3_prepare_v2(handle(), sql.c_str(), -1, &prepared, nullptr));
    const std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)> owner(prepared, sqlite3_finalize);
    for (const Record& record : records) {
      const auto size = static_cast<int>(record.value.size());
      expect(SQLITE_OK, sqlite3_bind_int64(prepared, 1, record.number));
      if (table.key().column.type == Type::bytes) {
        expect(SQLITE_OK, sqlite3_bind_blob(prepared, 2, record.value.data(), size, SQLITE_STATIC));
      } else if (table.has_value()) {
        expect(SQLITE_OK, sqlite3_bind_text(prepared, 2, record.value.data(), size, SQLITE_STATIC));
      }
      expect(SQLITE_DONE, sqlite3_step(prepared));
      sqlite3_reset(prepared);
    }
    connection_->execute("COMMIT");
  }

  std::size_t look_up(const Table& table, Records records) override {
    return connection_->query(table.lookup(records)).size();
  }

  Figures counters() override {
    // SQLite's own totals have 32 bits, so they are drained into these.
    totals_.set(Figure::page_reads,
                totals_[Figure::page_reads] + drain(SQLITE_DBSTATUS_CACHE_MISS));
    totals_.set(Figure::page_writes,
                totals_[Figure::page_writes] + drain(SQLITE_DBSTATUS_CACHE_WRITE));
    return totals_;
  }

  void measure(const Table& table, std::uint64_t /*rows*/, Trial& trial) override {
    Row tree = measure_tree(table.name());
    trial.figures.set(Figure::table_bytes, tree[0].real());
    trial.figures.set(Figure::index_bytes, 0);
    if (table.key().role == Role::public_id) {
      tree = measure_tree("sqlite_autoindex_" + table.name() + "_1");
      trial.figures.set(Figure::index_bytes, tree[0].real());
    }
    trial.tree_bytes = tree[0].real();
    trial.figures.set(Figure::leaf_fill, tree[1].real());
  }

  Setting finish() override {
    return {.engine = server_,
            .cache_name = "page cache",
            .cache_bytes = cache_bytes_,
            .notes = {fmt::format("Rows are stored in the primary key's B-tree (WITHOUT ROWID, but "
                                  "for bigint), in pages of {} bytes.",
                                  page_bytes_),
                      "There is no journal, and the operating system's cache serves most page "
                      "reads, so the times flatter keys that miss SQLite's."}};
  }

  std::string advice(const DatabaseError& /*error*/) const override {
    return "the lab's scratch file was in " + folder_.string() +
           "; sqlite:FOLDER/any.db puts it elsewhere";
  }

 private:
  sqlite3* handle() const noexcept { return static_cast<sqlite3*>(connection_->native_handle()); }

  void expect(int expected, int code) const {
    if (code != expected) {
      throw DatabaseError(sqlite3_errmsg(handle()), {}, code);
    }
  }

  int drain(int counter) const {
    int value = 0;
    int unused_peak = 0;
    expect(SQLITE_OK, sqlite3_db_status(handle(), counter, &value, &unused_peak, 1));
    return value;
  }

  Row measure_tree(std::string_view name) {
    return connection_->query(embedded::lab_sqlite_tree_sql, {name}).at(0);
  }

  std::uint64_t cache_bytes_;
  std::int64_t page_bytes_ = 4096;
  fs::path folder_;
  std::string server_;
  std::unique_ptr<Connection> connection_;
  Figures totals_;
};

}  // namespace

std::unique_ptr<Workbench> sqlite_workbench(const std::optional<Url>& url, const Options& options) {
  return std::make_unique<SqliteWorkbench>(url, options);
}

}  // namespace idmill::db::lab
