#include <libpq-fe.h>

#include <array>
#include <cctype>
#include <charconv>
#include <cstdlib>
#include <exception>
#include <map>
#include <utility>

#include "db/connection.hpp"
#include "db/postgresql_link.hpp"
#include "db/postgresql_pooler.hpp"

namespace idmill::db {
namespace {

constexpr Oid bytea_oid = 17;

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

Outcome outcome_of(PGresult* reply) {
  Outcome outcome{.rows_changed = std::strtoull(PQcmdTuples(reply), nullptr, 10)};
  for (int row = 0; row < PQntuples(reply); ++row) {
    Row& fields = outcome.rows.emplace_back();
    for (int column = 0; column < PQnfields(reply); ++column) {
      fields.push_back(libpq_field(reply, row, column));
    }
  }
  return outcome;
}

class PostgresqlConnection final : public Connection {
 public:
  PostgresqlConnection(const Url& url, std::chrono::seconds login_timeout)
      : url_(url), link_(url, login_timeout), canceller_(PQgetCancel(link_.handle())) {
    // PgBouncer would pass a name on to its next nameless client, so only a direct session has one.
    const char* name = PQparameterStatus(link_.handle(), "application_name");
    if (!name || *name == '\0') {
      link_.limit_silence(login_timeout);
      link_.ask(
          "SELECT pg_catalog.set_config('application_name', 'idmill', false) "
          "WHERE pg_catalog.pg_backend_pid() = " +
          std::to_string(PQbackendPID(link_.handle())));
      link_.limit_silence({});
    }
  }

  PostgresqlConnection(const PostgresqlConnection&) = delete;
  PostgresqlConnection& operator=(const PostgresqlConnection&) = delete;

  ~PostgresqlConnection() override {
    if (session_claimed_) {
      try_discarding();
    }
  }

  Engine engine() const noexcept override { return Engine::postgresql; }

  ServerVersion version() const override {
    const int number = PQserverVersion(link_.handle());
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

  void set(std::string_view name, std::string_view value) override {
    if (session_claimed_) {
      execute("SET " + std::string(name) + " = " + std::string(value));
    } else {
      local_settings_[std::string(name)] = value;
    }
  }

  bool claim_session() override {
    session_claimed_ = session_claimed_ || has_own_session(link_, url_);
    while (session_claimed_ && !local_settings_.empty()) {
      const auto setting = local_settings_.extract(local_settings_.begin());
      set(setting.key(), setting.mapped());
    }
    return session_claimed_;
  }

  void* native_handle() noexcept override { return link_.handle(); }

 private:
  /// A session pooler may be set up to lend the session on as we leave it.
  bool try_discarding() noexcept {
    try {
      link_.limit_silence(ConnectOptions{}.login_timeout());
      link_.ask("DISCARD ALL");
      return true;
    } catch (const std::exception&) {
      return false;  // It is lost, or in a transaction, and a pooler then closes it.
    }
  }

  void limit_statements(std::chrono::milliseconds limit) override {
    set("statement_timeout", std::to_string(limit.count()));
  }

  void limit_silence(std::chrono::milliseconds limit) override { link_.limit_silence(limit); }

  /// Empty inside a transaction, which got them as it began.
  std::string settings_due() const {
    std::string sql;
    if (PQtransactionStatus(link_.handle()) == PQTRANS_IDLE) {
      for (const auto& [name, value] : local_settings_) {
        // A default would reach only the transactions after this one.
        const bool mode = name.starts_with("default_transaction_");
        sql += "SET LOCAL " + name.substr(mode ? name.find('_') + 1 : 0) + " = " + value + ";";
      }
    }
    return sql;
  }

  Outcome run(const std::string& sql, const Parameters& parameters) override {
    const std::string settings = settings_due();
    if (parameters.empty()) {
      // One message's statements are one transaction, which a BEGIN among them keeps open.
      const PgReply reply = link_.ask(settings + sql);
      if (sql == "COMMIT" && std::string_view(PQcmdStatus(reply.get())) == "ROLLBACK") {
        throw DatabaseError("the transaction had failed, and was rolled back", "25P02");
      }
      return outcome_of(reply.get());
    }
    if (settings.empty()) {
      return run_bound(sql, parameters);
    }
    try {
      link_.ask(settings + "BEGIN");
      Outcome outcome = run_bound(sql, parameters);
      link_.ask("COMMIT");
      return outcome;
    } catch (const DatabaseError& error) {
      if (!is_connection_failure(error)) {
        link_.ask("ROLLBACK");
      }
      throw;
    }
  }

  Outcome run_bound(const std::string& sql, const Parameters& parameters) {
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
    link_.check_sent(PQsendQueryParams(link_.handle(), sql.c_str(), static_cast<int>(values.size()),
                                       nullptr, values.data(), sizes.data(), formats.data(), 0));
    return outcome_of(link_.receive().get());
  }

  void cancel() noexcept override {
    std::array<char, 256> unused_message{};
    PQcancel(canceller_.get(), unused_message.data(), unused_message.size());
  }

  Url url_;
  PostgresqlLink link_;
  std::unique_ptr<PGcancel, PgRelease<PQfreeCancel>> canceller_;
  std::map<std::string, std::string> local_settings_;
  bool session_claimed_ = false;
};

/// Names between commas, each in quotes or else in lower case, quoted anew so as to be only names.
std::string search_path_sql(const Connection& connection, std::string_view list) {
  std::string sql;
  std::string name;
  bool quoted = false;
  for (std::size_t i = 0; i < list.size(); ++i) {
    if (quoted && list.substr(i, 2) == R"("")") {
      name += list[i++];
    } else if (list[i] == '"') {
      quoted = !quoted;
    } else if (quoted) {
      name += list[i];
    } else if (list[i] == ',') {
      sql += connection.quote_text(std::exchange(name, {})) + ", ";
    } else if (list[i] != ' ') {
      name += static_cast<char>(std::tolower(static_cast<unsigned char>(list[i])));
    }
  }
  return sql + connection.quote_text(name);
}

}  // namespace

std::unique_ptr<Connection> connect_postgresql(const Url& url, const ConnectOptions& options) {
  auto connection = std::make_unique<PostgresqlConnection>(url, options.login_timeout());
  if (options.read_only) {
    connection->set("default_transaction_read_only", "on");
  }
  if (const char* schema = url.setting("schema")) {
    connection->set("search_path", connection->quote_text(schema));
  } else if (const char* list = url.setting("search_path")) {
    connection->set("search_path", search_path_sql(*connection, list));
  }
  return connection;
}

}  // namespace idmill::db
