#include <errmsg.h>
#include <mysqld_error.h>

#include <algorithm>
#include <array>
#include <exception>

#include "db/connection.hpp"
#include "db/mysql_login.hpp"

// It needs the types of <mysql.h>.
#include <ma_pvio.h>

namespace idmill::db {
namespace {

constexpr unsigned binary_character_set = 63;

/// MySQL's notice that it closed an idle session. MariaDB's header gives the number another name.
constexpr unsigned idle_disconnect = 4031;
constexpr auto connection_losses =
    std::to_array<unsigned>({CR_SERVER_GONE_ERROR, CR_SERVER_LOST, CR_SERVER_LOST_EXTENDED,
                             CR_SSL_CONNECTION_ERROR, ER_CONNECTION_KILLED, idle_disconnect});

[[noreturn]] void raise_mysql(unsigned number, const char* message, const char* sqlstate) {
  const bool lost = std::ranges::find(connection_losses, number) != connection_losses.end();
  throw DatabaseError(message, lost ? "08006" : sqlstate, static_cast<int>(number));
}

/// Numbers and dates have the binary character set too.
bool holds_bytes(const MYSQL_FIELD& field) {
  return field.charsetnr == binary_character_set && field.type >= MYSQL_TYPE_TINY_BLOB;
}

Rows mysql_rows(MYSQL_RES* result) {
  Rows rows;
  while (char* const* data = mysql_fetch_row(result)) {
    const unsigned long* sizes = mysql_fetch_lengths(result);
    Row& fields = rows.emplace_back();
    for (unsigned i = 0; i < mysql_num_fields(result); ++i) {
      const bool binary = holds_bytes(*mysql_fetch_field_direct(result, i));
      fields.push_back(data[i] ? Value({data[i], sizes[i]}, binary) : Value{});
    }
  }
  return rows;
}

MYSQL_BIND mysql_binding(const Parameter& parameter) {
  const auto bound = [](enum_field_types type, const void* data, std::size_t size) {
    return MYSQL_BIND{
        .buffer = const_cast<void*>(data), .buffer_length = size, .buffer_type = type};
  };
  if (const auto* text = std::get_if<std::string_view>(&parameter)) {
    return bound(MYSQL_TYPE_STRING, text->empty() ? "" : text->data(), text->size());
  }
  if (const auto* bytes = std::get_if<Bytes>(&parameter)) {
    const void* data = bytes->data();
    return bound(MYSQL_TYPE_BLOB, data ? data : "", bytes->size());
  }
  if (const auto* real = std::get_if<double>(&parameter)) {
    return bound(MYSQL_TYPE_DOUBLE, real, sizeof *real);
  }
  const auto* integer = std::get_if<std::int64_t>(&parameter);
  return bound(integer ? MYSQL_TYPE_LONGLONG : MYSQL_TYPE_NULL, integer, sizeof *integer);
}

/// A statement with parameters, run once.
class MysqlStatement {
 public:
  explicit MysqlStatement(MYSQL* handle) : statement_(mysql_stmt_init(handle)) {
    if (!statement_) {
      raise_mysql(mysql_errno(handle), mysql_error(handle), mysql_sqlstate(handle));
    }
  }

  Outcome run(const std::string& sql, const Parameters& parameters) {
    check(mysql_stmt_prepare(statement_.get(), sql.data(), sql.size()));
    if (mysql_stmt_param_count(statement_.get()) != parameters.size()) {
      throw DatabaseError("a statement was given the wrong number of parameters", "07001");
    }
    std::vector<MYSQL_BIND> bindings(parameters.size());
    std::ranges::transform(parameters, bindings.begin(), mysql_binding);
    check(mysql_stmt_bind_param(statement_.get(), bindings.data()));
    check(mysql_stmt_execute(statement_.get()));
    const std::unique_ptr<MYSQL_RES, MysqlRelease> shape(
        mysql_stmt_result_metadata(statement_.get()));
    return shape ? Outcome{.rows = fetch(shape.get())}
                 : Outcome{.rows_changed = mysql_stmt_affected_rows(statement_.get())};
  }

 private:
  struct Slot {
    /// Long enough for any number, which the client cuts to fit without telling its length.
    std::string start = std::string(400, '\0');
    unsigned long size = 0;
    my_bool null = 0;
  };

  Rows fetch(MYSQL_RES* shape) {
    std::vector<Slot> slots(mysql_num_fields(shape));
    std::vector<MYSQL_BIND> bindings(slots.size());
    std::ranges::transform(slots, bindings.begin(),
                           [](Slot& slot) { return receiver(slot.start, slot); });
    check(mysql_stmt_bind_result(statement_.get(), bindings.data()));
    Rows rows;
    for (int code = 0; (code = mysql_stmt_fetch(statement_.get())) != MYSQL_NO_DATA;) {
      check(code == MYSQL_DATA_TRUNCATED ? 0 : code);
      Row& fields = rows.emplace_back();
      for (unsigned i = 0; i < slots.size(); ++i) {
        const bool binary = holds_bytes(*mysql_fetch_field_direct(shape, i));
        fields.push_back(slots[i].null != 0 ? Value{} : Value(whole(slots[i], i), binary));
      }
    }
    return rows;
  }

  static MYSQL_BIND receiver(std::string& buffer, Slot& slot) {
    return {.length = &slot.size,
            .is_null = &slot.null,
            .buffer = buffer.data(),
            .buffer_length = buffer.size(),
            .buffer_type = MYSQL_TYPE_STRING};
  }

  std::string whole(Slot& slot, unsigned column) {
    if (slot.size <= slot.start.size()) {
      return slot.start.substr(0, slot.size);
    }
    std::string data(slot.size, '\0');
    MYSQL_BIND binding = receiver(data, slot);
    check(mysql_stmt_fetch_column(statement_.get(), &binding, column, 0));
    return data;
  }

  void check(int code) const {
    if (code != 0) {
      raise_mysql(mysql_stmt_errno(statement_.get()), mysql_stmt_error(statement_.get()),
                  mysql_stmt_sqlstate(statement_.get()));
    }
  }

  std::unique_ptr<MYSQL_STMT, MysqlRelease> statement_;
};

class MysqlConnection final : public Connection {
 public:
  MysqlConnection(const Url& url, std::chrono::seconds login_timeout)
      : url_(url),
        handle_(log_in_to_mysql(url, login_timeout)),
        session_(mysql_thread_id(handle_.get())),
        engine_(mariadb_connection(handle_.get()) != 0 ? Engine::mariadb : Engine::mysql) {}

  Engine engine() const noexcept override { return engine_; }

  ServerVersion version() const override {
    const std::string text = mysql_get_server_info(handle_.get());
    return {static_cast<int>(mysql_get_server_version(handle_.get())),
            text.substr(0, text.find('-'))};
  }

  std::string quote_text(std::string_view text) const override {
    const std::string plain(text);
    std::string escaped(2 * plain.size() + 1, '\0');
    escaped.resize(
        mysql_real_escape_string(handle_.get(), escaped.data(), plain.data(), plain.size()));
    return "'" + escaped + "'";
  }

  void set(std::string_view name, std::string_view value) override {
    execute("SET SESSION " + std::string(name) + " = " + std::string(value));
  }

  void* native_handle() noexcept override { return handle_.get(); }

 private:
  void limit_statements(std::chrono::milliseconds limit) override {
    const std::string milliseconds = std::to_string(limit.count());
    const std::string wait =
        limit.count() == 0 ? "DEFAULT"
                           : std::to_string(std::chrono::ceil<std::chrono::seconds>(limit).count());
    execute("SET SESSION lock_wait_timeout = " + wait + ", innodb_lock_wait_timeout = " + wait +
            (engine_ == Engine::mariadb ? ", max_statement_time = " + milliseconds + " / 1000"
                                        : ", max_execution_time = " + milliseconds));
  }

  // The client's options for this are read only as it connects, and passed on in this way.
  void limit_silence(std::chrono::milliseconds limit) override {
    silence_limit_ = std::chrono::ceil<std::chrono::seconds>(limit);
    if (MARIADB_PVIO* transport = handle_->net.pvio) {
      for (const auto direction : {PVIO_READ_TIMEOUT, PVIO_WRITE_TIMEOUT}) {
        transport->methods->set_timeout(transport, direction,
                                        static_cast<int>(silence_limit_.count()));
      }
    }
  }

  Outcome run(const std::string& sql, const Parameters& parameters) override {
    const detail::SigpipeShield shield;
    const auto start = std::chrono::steady_clock::now();
    try {
      return exchange(sql, parameters);
    } catch (const DatabaseError& error) {
      // The client reports its own time-out as a lost connection.
      if (is_connection_failure(error) && silence_limit_.count() != 0 &&
          std::chrono::steady_clock::now() - start >= silence_limit_) {
        raise_server_silent();
      }
      throw;
    }
  }

  Outcome exchange(const std::string& sql, const Parameters& parameters) {
    MYSQL* handle = handle_.get();
    if (!parameters.empty()) {
      return MysqlStatement(handle).run(sql, parameters);
    }
    if (mysql_real_query(handle, sql.data(), sql.size()) == 0) {
      if (mysql_field_count(handle) == 0) {
        return {.rows_changed = mysql_affected_rows(handle)};
      }
      if (const std::unique_ptr<MYSQL_RES, MysqlRelease> result{mysql_store_result(handle)}) {
        return {.rows = mysql_rows(result.get())};
      }
    }
    raise_mysql(mysql_errno(handle), mysql_error(handle), mysql_sqlstate(handle));
  }

  // The protocol has no request for this, so a second session does it.
  void cancel() noexcept override {
    try {
      const detail::SigpipeShield shield;
      mysql_query(log_in_to_mysql(url_, ConnectOptions{}.login_timeout()).get(),
                  ("KILL QUERY " + std::to_string(session_)).c_str());
    } catch (const std::exception&) {
      return;  // The statement then runs to its end.
    }
  }

  Url url_;
  MysqlHandle handle_;
  unsigned long session_;
  Engine engine_;
  std::chrono::seconds silence_limit_{0};
};

}  // namespace

std::unique_ptr<Connection> connect_mysql(const Url& url, const ConnectOptions& options) {
  auto connection = std::make_unique<MysqlConnection>(url, options.login_timeout());
  connection->set("autocommit", "1");
  if (options.read_only) {
    connection->execute("SET SESSION TRANSACTION READ ONLY");
  }
  connection->limit_wait({});
  return connection;
}

}  // namespace idmill::db
