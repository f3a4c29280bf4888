#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "db/interrupt.hpp"
#include "db/url.hpp"
#include "idmill/db/error.hpp"
#include "idmill/storage.hpp"

namespace idmill::db {

using idmill::Engine;
using Bytes = std::span<const std::uint8_t>;

/// Bound to $1, $2… on PostgreSQL and to ? elsewhere. `std::monostate` is NULL.
using Parameter = std::variant<std::monostate, std::int64_t, double, std::string_view, Bytes>;
using Parameters = std::vector<Parameter>;

/// One field of a result: the engine's text for it, or the bytes of a binary value.
class Value {
 public:
  Value() = default;
  Value(std::string data, bool binary) : data_(std::move(data)), null_(false), binary_(binary) {}

  bool is_null() const noexcept { return null_; }
  bool is_binary() const noexcept { return binary_; }

  /// Empty for NULL.
  const std::string& text() const noexcept { return data_; }
  Bytes bytes() const noexcept;
  /// False for NULL.
  bool boolean() const noexcept { return data_ == "t" || data_ == "1"; }
  /// These throw a DatabaseError for NULL, and for what is not such a number.
  std::int64_t integer() const;
  double real() const;

 private:
  std::string data_;
  bool null_ = true;
  bool binary_ = false;
};

using Row = std::vector<Value>;
using Rows = std::vector<Row>;

struct Outcome {
  Rows rows;
  std::uint64_t rows_changed = 0;
};

struct ConnectOptions {
  /// The engine refuses every write.
  bool read_only = false;
  /// Whether a missing SQLite file is made.
  bool create = false;
  /// For logging in, if under the usual 10 seconds, and then as `Connection::set_timeout`.
  std::chrono::milliseconds timeout{0};

  std::chrono::seconds login_timeout() const noexcept;
};

struct ServerVersion {
  /// Major, minor and patch as 101119; PostgreSQL 15.4 is 150004.
  int number = 0;
  /// "15.4" or "10.11.19".
  std::string text;
};

/// A session, in autocommit and UTF-8, for one thread at a time. A statement that fails throws a
/// DatabaseError, and one that Ctrl-C stopped throws Interrupted.
class Connection {
 public:
  Connection() = default;
  Connection(const Connection&) = delete;
  Connection& operator=(const Connection&) = delete;
  virtual ~Connection() = default;

  /// Returns the rows changed. Without parameters, PostgreSQL and SQLite take several statements.
  std::uint64_t execute(std::string_view sql, const Parameters& parameters = {});
  Rows query(std::string_view sql, const Parameters& parameters = {});
  /// The first field of the first row, or NULL when there is no row.
  Value query_value(std::string_view sql, const Parameters& parameters = {});

  virtual Engine engine() const noexcept = 0;
  virtual ServerVersion version() const = 0;

  /// A table's or column's name as SQL, always in quotes.
  std::string quote_name(std::string_view name) const;
  virtual std::string quote_text(std::string_view text) const = 0;
  std::string quote_bytes(Bytes bytes) const;

  /// Gives every later statement a setting, whose value is SQL. Call it outside a transaction.
  /// On PostgreSQL each transaction repeats it as SET LOCAL, so that nothing stays on a session
  /// that a pooler lends to others. After `claim_session` it is set once, for the session.
  virtual void set(std::string_view name, std::string_view value) = 0;

  /// False behind a pooler that lends the server's session to others between transactions. Ask,
  /// outside a transaction, before relying on a session's locks or temporary tables, or on a
  /// statement that cannot run in a transaction. Asking changes nothing on the server.
  virtual bool claim_session() { return true; }

  /// Limits each later statement, lock waits included, on the server and by `limit_wait`. Zero
  /// lifts the limit. A MySQL server limits only SELECT and lock waits.
  void set_timeout(std::chrono::milliseconds limit);

  /// Gives up on a server that stays silent for two seconds more than `limit`: the statement fails
  /// with `server_silent`, and the connection is lost. Zero lifts the limit.
  void limit_wait(std::chrono::milliseconds limit);

  /// The PGconn*, MYSQL* or sqlite3*. Call `throw_if_interrupted` between uses of it.
  virtual void* native_handle() noexcept = 0;

 private:
  Outcome run_cancellably(std::string_view sql, const Parameters& parameters);
  virtual Outcome run(const std::string& sql, const Parameters& parameters) = 0;
  virtual void limit_statements(std::chrono::milliseconds limit) = 0;
  virtual void limit_silence(std::chrono::milliseconds limit) = 0;
  /// Called by another thread, during `run`.
  virtual void cancel() noexcept = 0;
};

/// A bad URL fails with Errc::invalid_argument.
std::unique_ptr<Connection> connect(const Url& url, const ConnectOptions& options = {});
std::unique_ptr<Connection> connect(std::string_view url, const ConnectOptions& options = {});

std::unique_ptr<Connection> connect_sqlite(const Url& url, const ConnectOptions& options);
std::unique_ptr<Connection> connect_postgresql(const Url& url, const ConnectOptions& options);
std::unique_ptr<Connection> connect_mysql(const Url& url, const ConnectOptions& options);

/// "PostgreSQL 15.4".
std::string describe_server(const Connection& connection);

/// The SQLSTATE of a statement that `limit_wait` ended. It may still take effect on the server.
inline constexpr std::string_view server_silent = "08T01";
[[noreturn]] void raise_server_silent();

/// Whether a new connection might succeed where this one failed.
bool is_connection_failure(const DatabaseError& error) noexcept;

/// The text between two `quote`s, with each `quote` in it doubled.
std::string enclose(std::string_view text, char quote);

/// Rolls back unless committed, after an interrupt too.
class Transaction {
 public:
  explicit Transaction(Connection& connection, std::string_view begin = "BEGIN");
  Transaction(const Transaction&) = delete;
  Transaction& operator=(const Transaction&) = delete;
  ~Transaction();

  void commit();

 private:
  Connection& connection_;
  bool open_ = true;
};

}  // namespace idmill::db
