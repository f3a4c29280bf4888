#include <sqlite3.h>

#include "db/connection.hpp"

namespace idmill::db {
namespace {

constexpr std::chrono::milliseconds default_busy_wait{30'000};
constexpr int steps_between_checks = 10'000;

struct SqliteRelease {
  void operator()(sqlite3* handle) const noexcept { sqlite3_close_v2(handle); }
  void operator()(sqlite3_stmt* statement) const noexcept { sqlite3_finalize(statement); }
};

/// Empty views may hold a null pointer, which SQLite would take for NULL.
int bind_sqlite(sqlite3_stmt* statement, int index, const Parameter& parameter) {
  if (const auto* text = std::get_if<std::string_view>(&parameter)) {
    return sqlite3_bind_text64(statement, index, text->empty() ? "" : text->data(), text->size(),
                               SQLITE_STATIC, SQLITE_UTF8);
  }
  if (const auto* bytes = std::get_if<Bytes>(&parameter)) {
    return bytes->empty()
               ? sqlite3_bind_zeroblob(statement, index, 0)
               : sqlite3_bind_blob64(statement, index, bytes->data(), bytes->size(), SQLITE_STATIC);
  }
  if (const auto* real = std::get_if<double>(&parameter)) {
    return sqlite3_bind_double(statement, index, *real);
  }
  const auto* integer = std::get_if<std::int64_t>(&parameter);
  return integer ? sqlite3_bind_int64(statement, index, *integer)
                 : sqlite3_bind_null(statement, index);
}

Value sqlite_field(sqlite3_stmt* statement, int column) {
  const int type = sqlite3_column_type(statement, column);
  if (type == SQLITE_NULL) {
    return {};
  }
  const auto* data =
      static_cast<const char*>(type == SQLITE_BLOB ? sqlite3_column_blob(statement, column)
                                                   : sqlite3_column_text(statement, column));
  return {std::string(data, data + sqlite3_column_bytes(statement, column)), type == SQLITE_BLOB};
}

class SqliteConnection final : public Connection {
 public:
  SqliteConnection(const std::string& path, const ConnectOptions& options) {
    const int writable = SQLITE_OPEN_READWRITE | (options.create ? SQLITE_OPEN_CREATE : 0);
    sqlite3* handle = nullptr;
    const int code = sqlite3_open_v2(path.c_str(), &handle,
                                     options.read_only ? SQLITE_OPEN_READONLY : writable, nullptr);
    handle_.reset(handle);
    if (code != SQLITE_OK) {
      throw DatabaseError(path + ": " + sqlite3_errstr(code), "08001", code);
    }
    sqlite3_busy_timeout(handle, static_cast<int>(default_busy_wait.count()));
  }

  Engine engine() const noexcept override { return Engine::sqlite; }

  ServerVersion version() const override {
    const int n = sqlite3_libversion_number();
    return {n / 1'000'000 * 10'000 + n / 1000 % 1000 * 100 + n % 1000, sqlite3_libversion()};
  }

  std::string quote_text(std::string_view text) const override { return enclose(text, '\''); }

  void set(std::string_view name, std::string_view value) override {
    execute("PRAGMA " + std::string(name) + " = " + std::string(value));
  }

  void* native_handle() noexcept override { return handle_.get(); }

 private:
  using Clock = std::chrono::steady_clock;

  static int is_overdue(void* self) {
    return Clock::now() > static_cast<SqliteConnection*>(self)->deadline_ ? 1 : 0;
  }

  void limit_statements(std::chrono::milliseconds limit) override {
    timeout_ = limit;
    const bool limited = limit.count() != 0;
    sqlite3_busy_timeout(handle_.get(),
                         static_cast<int>((limited ? limit : default_busy_wait).count()));
    sqlite3_progress_handler(handle_.get(), steps_between_checks, limited ? is_overdue : nullptr,
                             this);
  }

  void limit_silence(std::chrono::milliseconds /*limit*/) override {}

  Outcome run(const std::string& sql, const Parameters& parameters) override {
    deadline_ = Clock::now() + timeout_;
    const sqlite3_int64 changes_before = sqlite3_total_changes64(handle_.get());
    Outcome outcome;
    for (const char* rest = sql.c_str(); *rest != '\0';) {
      sqlite3_stmt* prepared = nullptr;
      check(sqlite3_prepare_v2(handle_.get(), rest, -1, &prepared, &rest));
      const std::unique_ptr<sqlite3_stmt, SqliteRelease> statement(prepared);
      if (statement) {
        outcome.rows = step_through(prepared, parameters);
      }
    }
    outcome.rows_changed =
        static_cast<std::uint64_t>(sqlite3_total_changes64(handle_.get()) - changes_before);
    return outcome;
  }

  Rows step_through(sqlite3_stmt* statement, const Parameters& parameters) {
    int index = 0;
    for (const Parameter& parameter : parameters) {
      check(bind_sqlite(statement, ++index, parameter));
    }
    Rows rows;
    while (check(sqlite3_step(statement)) == SQLITE_ROW) {
      Row& fields = rows.emplace_back();
      for (int column = 0; column < sqlite3_column_count(statement); ++column) {
        fields.push_back(sqlite_field(statement, column));
      }
    }
    return rows;
  }

  int check(int code) const {
    if (code == SQLITE_INTERRUPT) {
      throw DatabaseError("the statement ran out of time", "57014", code);
    }
    if (code != SQLITE_OK && code != SQLITE_ROW && code != SQLITE_DONE) {
      throw DatabaseError(sqlite3_errmsg(handle_.get()), {}, code);
    }
    return code;
  }

  void cancel() noexcept override { sqlite3_interrupt(handle_.get()); }

  std::unique_ptr<sqlite3, SqliteRelease> handle_;
  std::chrono::milliseconds timeout_{0};
  Clock::time_point deadline_;
};

}  // namespace

std::unique_ptr<Connection> connect_sqlite(const Url& url, const ConnectOptions& options) {
  return std::make_unique<SqliteConnection>(url.settings.at("dbname"), options);
}

}  // namespace idmill::db
