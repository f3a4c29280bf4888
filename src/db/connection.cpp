#include "db/connection.hpp"

#include <algorithm>
#include <charconv>
#include <exception>

#include "core/passwords.hpp"
#include "storage/engines.hpp"

namespace idmill::db {
namespace {

/// Time for a server to report that it ended a statement, which keeps the connection usable.
constexpr std::chrono::seconds reply_allowance{2};
constexpr std::chrono::seconds usual_login_timeout{10};
/// What fits the engines' settings and poll(), in milliseconds.
constexpr std::chrono::milliseconds longest_limit = std::chrono::days{24};

template <class Number>
Number number_in(const Value& value) {
  Number number{};
  const char* end = value.text().data() + value.text().size();
  const auto result = std::from_chars(value.text().data(), end, number);
  if (result.ec != std::errc{} || result.ptr != end) {
    throw DatabaseError("expected a 64-bit number from the database, but got " +
                        (value.is_null() ? "NULL" : enclose(value.text(), '\'')));
  }
  return number;
}

/// A rollback fails when the connection or the transaction is gone, and then nothing is left to do.
bool try_rollback(Connection& connection) noexcept {
  try {
    const Uninterruptible tidying;
    connection.execute("ROLLBACK");
    return true;
  } catch (const std::exception&) {
    return false;
  }
}

std::unique_ptr<Connection> open_engine(const Url& url, const ConnectOptions& options) {
  try {
    if (url.scheme == Scheme::sqlite) {
      return connect_sqlite(url, options);
    }
    return url.scheme == Scheme::mysql ? connect_mysql(url, options)
                                       : connect_postgresql(url, options);
  } catch (const DatabaseError& error) {
    // The clients quote the settings, and a slip can put a password in any of them.
    std::vector<std::string_view> values;
    values.reserve(url.settings.size());
    for (const auto& [name, value] : url.settings) {
      values.emplace_back(value);
    }
    throw DatabaseError(detail::without_passwords(error.what(), values), error.sqlstate(),
                        error.number());
  }
}

}  // namespace

Bytes Value::bytes() const noexcept {
  return {reinterpret_cast<const std::uint8_t*>(data_.data()), data_.size()};
}

std::int64_t Value::integer() const { return number_in<std::int64_t>(*this); }
double Value::real() const { return number_in<double>(*this); }

std::chrono::seconds ConnectOptions::login_timeout() const noexcept {
  return timeout.count() == 0 || timeout >= usual_login_timeout
             ? usual_login_timeout
             : std::min(usual_login_timeout,
                        std::chrono::ceil<std::chrono::seconds>(timeout) + reply_allowance);
}

void Connection::set_timeout(std::chrono::milliseconds limit) {
  limit_wait(limit);
  limit_statements(std::min(limit, longest_limit));
}

void Connection::limit_wait(std::chrono::milliseconds limit) {
  limit_silence(limit.count() == 0 ? limit : std::min(limit, longest_limit) + reply_allowance);
}

Outcome Connection::run_cancellably(std::string_view sql, const Parameters& parameters) {
  // The clients would stop reading at it, and run what comes before.
  if (sql.find('\0') != std::string_view::npos) {
    throw DatabaseError("a name or a statement holds a null character");
  }
  try {
    const Cancellable statement([this] { cancel(); });
    return run(std::string(sql), parameters);
  } catch (const DatabaseError&) {
    throw_if_interrupted();
    throw;
  }
}

std::uint64_t Connection::execute(std::string_view sql, const Parameters& parameters) {
  return run_cancellably(sql, parameters).rows_changed;
}

Rows Connection::query(std::string_view sql, const Parameters& parameters) {
  return run_cancellably(sql, parameters).rows;
}

Value Connection::query_value(std::string_view sql, const Parameters& parameters) {
  const Rows rows = query(sql, parameters);
  return rows.empty() ? Value{} : rows.front().at(0);
}

std::string Connection::quote_name(std::string_view name) const {
  return detail::quote_identifier(name, engine());
}

std::string Connection::quote_bytes(Bytes bytes) const {
  constexpr std::string_view digits = "0123456789abcdef";
  std::string hex;
  for (const std::uint8_t byte : bytes) {
    hex += {digits[byte >> 4U], digits[byte & 15U]};
  }
  return engine() == Engine::postgresql ? "E'\\\\x" + hex + "'::bytea" : "X'" + hex + "'";
}

std::unique_ptr<Connection> connect(const Url& url, const ConnectOptions& options) {
  throw_if_interrupted();
  auto connection = open_engine(url, options);
  if (options.timeout.count() != 0) {
    connection->set_timeout(options.timeout);
  }
  return connection;
}

std::unique_ptr<Connection> connect(std::string_view url, const ConnectOptions& options) {
  return connect(parse_url(url), options);
}

std::string describe_server(const Connection& connection) {
  return std::string(detail::facts_of(connection.engine()).title) + " " + connection.version().text;
}

void raise_server_silent() {
  throw DatabaseError("the server did not answer in time", std::string(server_silent));
}

bool is_connection_failure(const DatabaseError& error) noexcept {
  // Class 57P is PostgreSQL's for a server that is stopping or starting.
  return error.sqlstate().starts_with("08") || error.sqlstate().starts_with("57P");
}

std::string enclose(std::string_view text, char quote) {
  std::string enclosed(1, quote);
  for (const char c : text) {
    enclosed.append(c == quote ? 2 : 1, c);
  }
  return enclosed + quote;
}

Transaction::Transaction(Connection& connection, std::string_view begin) : connection_(connection) {
  connection_.execute(begin);
}

Transaction::~Transaction() {
  if (open_) {
    try_rollback(connection_);
  }
}

void Transaction::commit() {
  connection_.execute("COMMIT");
  open_ = false;
}

}  // namespace idmill::db
