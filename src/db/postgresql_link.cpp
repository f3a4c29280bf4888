#include "db/postgresql_link.hpp"

#include <algorithm>
#include <cstdlib>
#include <optional>
#include <vector>

#include "db/connection.hpp"
#include "db/tls_mode.hpp"
#include "platform/posix/socket.hpp"

namespace idmill::db {
namespace {

std::string without_final_space(std::string text) {
  text.erase(text.find_last_not_of(" \n") + 1);
  return text;
}

using LibpqOptions = std::unique_ptr<PQconninfoOption, PgRelease<PQconninfoFree>>;

const PQconninfoOption* find_option(const LibpqOptions& options, std::string_view name) {
  for (const PQconninfoOption* option = options.get(); option && option->keyword; ++option) {
    if (name == option->keyword) {
      return option;
    }
  }
  return nullptr;
}

PGconn* call_libpq(decltype(PQconnectdbParams)* open, const Url& url) {
  std::vector<const char*> names;
  std::vector<const char*> values;
  for (const auto& [name, value] : url.settings) {
    names.push_back(name.c_str());
    values.push_back(value.c_str());
  }
  names.push_back(nullptr);
  values.push_back(nullptr);
  return open(names.data(), values.data(), 0);
}

/// The mode of PGSSLMODE or a service file, which libpq would let the URL's replace.
std::optional<TlsMode> surrounding_tls_mode(Url url) {
  url.settings.erase("sslmode");
  // libpq gathers its settings, and stops at this one before it opens a socket.
  url.settings["target_session_attrs"] = "invalid";
  const std::unique_ptr<PGconn, PgRelease<PQfinish>> unopened(
      call_libpq(PQconnectStartParams, url));
  const LibpqOptions options(PQconninfo(unopened.get()));
  const PQconninfoOption* mode = find_option(options, "sslmode");
  return mode && mode->val ? parse_tls_mode(mode->val) : std::nullopt;
}

PGconn* open_libpq(Url url, std::chrono::seconds timeout) {
  url.settings.erase("schema");
  url.settings.erase("search_path");
  url.settings["client_encoding"] = "UTF8";
  if (!std::getenv("PGCONNECT_TIMEOUT")) {
    url.settings.emplace("connect_timeout", std::to_string(timeout.count()));
  }
  // Under a laxer mode libpq goes on when the file is missing or the check fails.
  if (url.settings.contains("sslrootcert") && tls_mode(url) != TlsMode::disabled) {
    demand_tls(url, TlsMode::verify_ca);
  }
  if (tls_mode(url)) {
    if (const auto mode = surrounding_tls_mode(url); mode && *mode >= TlsMode::required) {
      demand_tls(url, *mode);
    }
  }
  return call_libpq(PQconnectdbParams, url);
}

bool is_success(const PGresult* reply) {
  const ExecStatusType status = PQresultStatus(reply);
  return status == PGRES_COMMAND_OK || status == PGRES_TUPLES_OK || status == PGRES_EMPTY_QUERY;
}

}  // namespace

bool is_libpq_setting(std::string_view name) {
  return find_option(LibpqOptions(PQconninfoParse("", nullptr)), name) != nullptr;
}

PostgresqlLink::PostgresqlLink(const Url& url, std::chrono::seconds login_timeout)
    : handle_(open_libpq(url, login_timeout)) {
  if (PQstatus(handle()) != CONNECTION_OK || PQsetnonblocking(handle(), 1) != 0) {
    throw DatabaseError(without_final_space(PQerrorMessage(handle())), "08001");
  }
  PQsetNoticeProcessor(handle(), [](void*, const char*) {}, nullptr);
}

void PostgresqlLink::check_sent(int sent) const {
  if (sent == 0) {
    fail(nullptr);
  }
}

bool PostgresqlLink::await_result(std::chrono::milliseconds limit) const {
  for (int unsent = PQflush(handle()); unsent > 0 || PQisBusy(handle()) != 0;
       unsent = PQflush(handle())) {
    if (unsent < 0 || PQsocket(handle()) < 0) {
      fail(nullptr);
    }
    if (!detail::await_socket(PQsocket(handle()), unsent > 0, limit)) {
      return false;
    }
    if (PQconsumeInput(handle()) == 0) {
      break;  // PQgetResult tells why.
    }
  }
  return true;
}

PgReply PostgresqlLink::receive() const {
  PgReply last;
  for (;;) {
    if (!await_result(silence_limit_)) {
      detail::break_socket(PQsocket(handle()));
      raise_server_silent();
    }
    PgReply next(PQgetResult(handle()));
    if (!next) {
      break;
    }
    // The first error has the server's own reason.
    if (!last || is_success(last.get())) {
      last = std::move(next);
    } else {
      break;
    }
  }
  if (!is_success(last.get())) {
    fail(last.get());
  }
  return last;
}

PgReply PostgresqlLink::ask(const std::string& sql) const {
  check_sent(PQsendQuery(handle(), sql.c_str()));
  return receive();
}

void PostgresqlLink::fail(const PGresult* reply) const {
  const char* primary = PQresultErrorField(reply, PG_DIAG_MESSAGE_PRIMARY);
  std::string message = without_final_space(primary ? primary : PQerrorMessage(handle()));
  if (const char* detail = PQresultErrorField(reply, PG_DIAG_MESSAGE_DETAIL)) {
    message += std::string(": ") + detail;
  }
  const char* sqlstate = PQresultErrorField(reply, PG_DIAG_SQLSTATE);
  // After a failed write, libpq can still call the connection good.
  if (PQstatus(handle()) != CONNECTION_OK ||
      (!sqlstate && PQresultStatus(reply) == PGRES_FATAL_ERROR)) {
    throw DatabaseError(message, "08006");
  }
  throw DatabaseError(message, sqlstate ? sqlstate : "");
}

}  // namespace idmill::db
