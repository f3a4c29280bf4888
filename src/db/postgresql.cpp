#include <libpq-fe.h>

#include <array>
#include <charconv>
#include <cstdlib>

#include "db/connection.hpp"

namespace idmill::db {
namespace {

constexpr Oid bytea_oid = 17;

template <auto release>
struct PgRelease {
  void operator()(auto* resource) const noexcept { release(resource); }
};

std::string without_final_space(std::string text) {
  text.erase(text.find_last_not_of(" \n") + 1);
  return text;
}

void check_libpq_settings(const Url& url) {
  const std::unique_ptr<PQconninfoOption, PgRelease<PQconninfoFree>> known(
      PQconninfoParse("", nullptr));
  for (const auto& [name, value] : url.settings) {
    const PQconninfoOption* option = known.get();
    while (option && option->keyword && name != option->keyword) {
      ++option;
    }
    if (option && !option->keyword) {
      refuse_setting(url, name, "libpq's connection parameters are allowed, such as sslmode");
    }
  }
}

PGconn* open_libpq(Url url) {
  check_libpq_settings(url);
  url.settings["client_encoding"] = "UTF8";
  url.settings.emplace("fallback_application_name", "idmill");
  if (!std::getenv("PGCONNECT_TIMEOUT")) {
    url.settings.emplace("connect_timeout", "10");
  }
  std::vector<const char*> names;
  std::vector<const char*> values;
  for (const auto& [name, value] : url.settings) {
    names.push_back(name.c_str());
    values.push_back(value.c_str());
  }
  names.push_back(nullptr);
  values.push_back(nullptr);
  return PQconnectdbParams(names.data(), values.data(), 0);
}

/// Bytes go in binary format, and the rest as text for the server to give a type.
std::string wire_form(const Parameter& parameter) {
  if (const auto* text = std::get_if<std::string_view>(&parameter)) {
    if (text->find('\0') != std::string_view::npos) {
      throw DatabaseError("PostgreSQL's text cannot hold a null character", "22021");
    }
    return std::string(*text);
  }
  if (const auto* bytes = std::get_if<Bytes>(&parameter)) {
    return {bytes->begin(), bytes->end()};
  }
  if (const auto* real = std::get_if<double>(&parameter)) {
    std::array<char, 32> digits{};
    return {digits.data(), std::to_chars(digits.begin(), digits.end(), *real).ptr};
  }
  const auto* integer = std::get_if<std::int64_t>(&parameter);
  return integer ? std::to_string(*integer) : "";
}

Value libpq_field(const PGresult* result, int row, int column) {
  if (PQgetisnull(result, row, column) != 0) {
    return {};
  }
  const char* text = PQgetvalue(result, row, column);
  if (PQftype(result, column) != bytea_oid) {
    return {text, false};
  }
  std::size_t size = 0;
  const std::unique_ptr<unsigned char, PgRelease<PQfreemem>> bytes(
      PQunescapeBytea(reinterpret_cast<const unsigned char*>(text), &size));
  return {std::string(bytes.get(), bytes.get() + size), true};
}

class PostgresqlConnection final : public Connection {
 public:
  explicit PostgresqlConnection(const Url& url) : handle_(open_libpq(url)) {
    if (PQstatus(handle_.get()) != CONNECTION_OK) {
      throw DatabaseError(without_final_space(PQerrorMessage(handle_.get())), "08001");
    }
    PQsetNoticeProcessor(handle_.get(), [](void*, const char*) {}, nullptr);
    canceller_.reset(PQgetCancel(handle_.get()));
  }

  Engine engine() const noexcept override { return Engine::postgresql; }

  ServerVersion version() const override {
    const int number = PQserverVersion(handle_.get());
    return {number, std::to_string(number / 10000) + "." + std::to_string(number % 10000)};
  }

  // The E form means the same whatever standard_conforming_strings says.
  std::string quote_text(std::string_view text) const override {
    std::string escaped;
    for (const char c : text) {
      escaped.append(c == '\\' ? 2 : 1, c);
    }
    return (escaped.size() == text.size() ? "" : "E") + enclose(escaped, '\'');
  }

  void set_timeout(std::chrono::milliseconds limit) override {
    execute("SET statement_timeout = " + std::to_string(limit.count()));
  }

  void* native_handle() noexcept override { return handle_.get(); }

 private:
  using Reply = std::unique_ptr<PGresult, PgRelease<PQclear>>;

  Outcome run(const std::string& sql, const Parameters& parameters) override {
    const Reply reply(parameters.empty() ? PQexec(handle_.get(), sql.c_str())
                                         : send_bound(sql, parameters));
    const ExecStatusType status = PQresultStatus(reply.get());
    if (status != PGRES_COMMAND_OK && status != PGRES_TUPLES_OK && status != PGRES_EMPTY_QUERY) {
      fail(reply.get());
    }
    if (sql == "COMMIT" && std::string_view(PQcmdStatus(reply.get())) == "ROLLBACK") {
      throw DatabaseError("the transaction had failed, and was rolled back", "25P02");
    }
    Outcome outcome{.rows_changed = std::strtoull(PQcmdTuples(reply.get()), nullptr, 10)};
    for (int row = 0; row < PQntuples(reply.get()); ++row) {
      Row& fields = outcome.rows.emplace_back();
      for (int column = 0; column < PQnfields(reply.get()); ++column) {
        fields.push_back(libpq_field(reply.get(), row, column));
      }
    }
    return outcome;
  }

  PGresult* send_bound(const std::string& sql, const Parameters& parameters) {
    std::vector<std::string> data;
    data.reserve(parameters.size());
    std::vector<const char*> values;
    std::vector<int> sizes;
    std::vector<int> formats;
    for (const Parameter& parameter : parameters) {
      const std::string& datum = data.emplace_back(wire_form(parameter));
      values.push_back(std::holds_alternative<std::monostate>(parameter) ? nullptr : datum.c_str());
      sizes.push_back(static_cast<int>(datum.size()));
      formats.push_back(std::holds_alternative<Bytes>(parameter) ? 1 : 0);
    }
    return PQexecParams(handle_.get(), sql.c_str(), static_cast<int>(values.size()), nullptr,
                        values.data(), sizes.data(), formats.data(), 0);
  }

  [[noreturn]] void fail(const PGresult* reply) const {
    const char* primary = PQresultErrorField(reply, PG_DIAG_MESSAGE_PRIMARY);
    std::string message = without_final_space(primary ? primary : PQerrorMessage(handle_.get()));
    if (const char* detail = PQresultErrorField(reply, PG_DIAG_MESSAGE_DETAIL)) {
      message += std::string(": ") + detail;
    }
    const char* sqlstate = PQresultErrorField(reply, PG_DIAG_SQLSTATE);
    // After a failed write, libpq can still call the connection good.
    if (PQstatus(handle_.get()) != CONNECTION_OK ||
        (!sqlstate && PQresultStatus(reply) == PGRES_FATAL_ERROR)) {
      throw DatabaseError(message, "08006");
    }
    throw DatabaseError(message, sqlstate ? sqlstate : "");
  }

  void cancel() noexcept override {
    std::array<char, 256> unused_message{};
    PQcancel(canceller_.get(), unused_message.data(), unused_message.size());
  }

  std::unique_ptr<PGconn, PgRelease<PQfinish>> handle_;
  std::unique_ptr<PGcancel, PgRelease<PQfreeCancel>> canceller_;
};

}  // namespace

std::unique_ptr<Connection> connect_postgresql(const Url& url, const ConnectOptions& options) {
  auto connection = std::make_unique<PostgresqlConnection>(url);
  if (options.read_only) {
    connection->execute("SET default_transaction_read_only = on");
  }
  return connection;
}

}  // namespace idmill::db
