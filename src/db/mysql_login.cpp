#include "db/mysql_login.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <cstdlib>
#include <utility>

#include "idmill/db/error.hpp"

namespace idmill::db {
namespace {

constexpr auto mysql_variables = std::to_array<std::pair<const char*, const char*>>({
    {"host", "MYSQL_HOST"},
    {"port", "MYSQL_TCP_PORT"},
    {"socket", "MYSQL_UNIX_PORT"},
    {"password", "MYSQL_PWD"},
});

constexpr auto mysql_tls_files = std::to_array<std::pair<const char*, mysql_option>>({
    {"ssl-ca", MYSQL_OPT_SSL_CA},
    {"ssl-cert", MYSQL_OPT_SSL_CERT},
    {"ssl-key", MYSQL_OPT_SSL_KEY},
});

constexpr auto mysql_settings =
    std::to_array<std::string_view>({"user", "password", "host", "port", "dbname", "socket",
                                     "ssl-mode", "ssl-ca", "ssl-cert", "ssl-key"});

void complete_mysql_settings(Url& url) {
  for (const auto& [name, value] : url.settings) {
    if (std::ranges::find(mysql_settings, name) == mysql_settings.end()) {
      refuse_setting(url, name, "use socket, ssl-mode, ssl-ca, ssl-cert or ssl-key");
    }
  }
  if (url.setting("socket")) {
    url.settings.emplace("host", "localhost");
  }
  for (const auto& [name, variable] : mysql_variables) {
    if (const char* value = std::getenv(variable)) {
      url.settings.emplace(name, value);
    }
  }
}

/// Returns whether the connection must be encrypted.
bool set_mysql_tls(MYSQL* handle, const Url& url) {
  std::string mode = url.setting("ssl-ca") ? "verify_identity" : "preferred";
  if (const char* given = url.setting("ssl-mode")) {
    mode = given;
    std::ranges::transform(mode, mode.begin(), [](unsigned char c) { return std::tolower(c); });
  }
  if (mode == "disabled") {
    return false;
  }
  if (mode != "preferred" && mode != "required" && mode != "verify_identity") {
    throw Error(Errc::invalid_argument,
                "bad database URL: ssl-mode is disabled, preferred, required or verify_identity");
  }
  for (const auto& [name, option] : mysql_tls_files) {
    if (const char* file = url.setting(name)) {
      mysql_options(handle, option, file);
    }
  }
  const my_bool encrypt = mode != "preferred" || !url.setting("socket") ? 1 : 0;
  const my_bool verify = mode == "verify_identity" ? 1 : 0;
  mysql_options(handle, MYSQL_OPT_SSL_ENFORCE, &encrypt);
  mysql_options(handle, MYSQL_OPT_SSL_VERIFY_SERVER_CERT, &verify);
  return mode != "preferred";
}

}  // namespace

MysqlHandle log_in_to_mysql(Url url) {
  complete_mysql_settings(url);
  MysqlHandle handle(mysql_init(nullptr));
  if (!handle) {
    throw DatabaseError("cannot start the MySQL client", "08001");
  }
  const unsigned connect_seconds = 10;
  const unsigned send_local_files = 0;
  mysql_options(handle.get(), MYSQL_READ_DEFAULT_GROUP, "client");
  mysql_options(handle.get(), MYSQL_OPT_CONNECT_TIMEOUT, &connect_seconds);
  mysql_options(handle.get(), MYSQL_OPT_LOCAL_INFILE, &send_local_files);
  const bool needs_tls = set_mysql_tls(handle.get(), url);
  const auto port = url.setting("port") ? std::strtoul(url.setting("port"), nullptr, 10) : 0;
  if (!mysql_real_connect(handle.get(), url.setting("host"), url.setting("user"),
                          url.setting("password"), url.setting("dbname"),
                          static_cast<unsigned>(port), url.setting("socket"), 0) ||
      mysql_set_character_set(handle.get(), "utf8mb4") != 0) {
    throw DatabaseError(mysql_error(handle.get()), "08001",
                        static_cast<int>(mysql_errno(handle.get())));
  }
  // Unless it verifies the certificate, the client falls back to plain text without a word.
  if (needs_tls && !mysql_get_ssl_cipher(handle.get())) {
    throw DatabaseError("ssl-mode asks for TLS, which the server does not offer", "08001");
  }
  return handle;
}

}  // namespace idmill::db
