#include "db/mysql_login.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <mutex>
#include <string>
#include <utility>

#include "db/mysql_option_files.hpp"
#include "db/mysql_tls.hpp"
#include "idmill/db/error.hpp"

namespace idmill::db {
namespace {

constexpr auto mysql_variables = std::to_array<std::pair<const char*, const char*>>({
    {"host", "MYSQL_HOST"},
    {"port", "MYSQL_TCP_PORT"},
    {"socket", "MYSQL_UNIX_PORT"},
    {"password", "MYSQL_PWD"},
});

struct MysqlOption {
  const char* setting;
  mysql_option option;
};

constexpr auto mysql_plain_options = std::to_array<MysqlOption>({
    {"plugin-dir", MYSQL_PLUGIN_DIR},
    {"init-command", MYSQL_INIT_COMMAND},
    {"default-auth", MYSQL_DEFAULT_AUTH},
    {"server-public-key", MYSQL_SERVER_PUBLIC_KEY},
    {"bind-address", MYSQL_OPT_BIND},
});

/// With the mode that giving one implies.
constexpr auto mysql_tls_options = std::to_array<std::pair<MysqlOption, TlsMode>>({
    {{"ssl-ca", MYSQL_OPT_SSL_CA}, TlsMode::verify_ca},
    {{"ssl-capath", MYSQL_OPT_SSL_CAPATH}, TlsMode::verify_ca},
    {{"ssl-crl", MYSQL_OPT_SSL_CRL}, TlsMode::verify_ca},
    {{"ssl-crlpath", MYSQL_OPT_SSL_CRLPATH}, TlsMode::verify_ca},
    {{"ssl-fp", MARIADB_OPT_TLS_PEER_FP}, TlsMode::required},
    {{"ssl-fplist", MARIADB_OPT_TLS_PEER_FP_LIST}, TlsMode::required},
    {{"ssl-cert", MYSQL_OPT_SSL_CERT}, TlsMode::required},
    {{"ssl-key", MYSQL_OPT_SSL_KEY}, TlsMode::required},
    {{"ssl-cipher", MYSQL_OPT_SSL_CIPHER}, TlsMode::required},
    {{"ssl-passphrase", MARIADB_OPT_TLS_PASSPHRASE}, TlsMode::preferred},
    {{"tls-version", MARIADB_OPT_TLS_VERSION}, TlsMode::preferred},
});

/// Starting the library makes the whole process ignore SIGPIPE. SigpipeShield does that job.
void start_mysql_library() {
  static std::once_flag started;
  std::call_once(started, [] {
    detail::keep_sigpipe_handling([] { mysql_library_init(0, nullptr, nullptr); });
    MysqlTlsGate::register_method();
  });
}

bool is_local_host(const Url& url) {
  const char* host = url.setting("host");
  return host == nullptr || std::string_view(host) == "localhost";
}

/// What the URL itself says of the way to the server, before other sources add theirs.
void choose_transport(Url& url) {
  if (url.setting("socket")) {
    if (!is_local_host(url)) {
      throw Error(Errc::invalid_argument,
                  "bad database URL: it has both a socket and a host other than localhost");
    }
    url.settings["host"] = "localhost";
    url.settings.emplace("protocol", "socket");
  } else if (url.setting("port")) {
    url.settings.emplace("protocol", "tcp");
  }
}

void demand_implied_tls(Url& url) {
  for (const auto& [option, implied] : mysql_tls_options) {
    if (url.settings.contains(option.setting) && tls_mode(url) != TlsMode::disabled) {
      demand_tls(url, implied);
    }
  }
}

void complete_mysql_settings(Url& url) {
  choose_transport(url);
  for (const auto& [name, variable] : mysql_variables) {
    if (const char* value = std::getenv(variable)) {
      url.settings.emplace(name, value);
    }
  }
  Url files = read_mysql_option_files();
  if (url.setting("ssl-ca") || url.setting("ssl-capath")) {
    files.settings.erase("ssl-ca");
    files.settings.erase("ssl-capath");
    if (!tls_mode(url)) {
      demand_tls(url, TlsMode::verify_identity);
    }
  }
  demand_implied_tls(url);
  if (const auto mode = tls_mode(files)) {
    demand_tls(url, *mode);
  }
  url.settings.merge(files.settings);
  demand_implied_tls(url);
}

bool uses_socket(const Url& url) {
  const std::string protocol =
      plain_spelling(url.setting("protocol") ? url.setting("protocol") : "");
  if (!protocol.empty() && protocol != "tcp" && protocol != "socket") {
    throw Error(Errc::invalid_argument, "the MySQL option protocol is tcp or socket");
  }
  return protocol != "tcp" && is_local_host(url);
}

/// Passes on the settings for TLS, and returns the mode that they come to.
TlsMode set_mysql_tls(MYSQL* handle, const Url& url) {
  if (tls_mode(url) == TlsMode::disabled) {
    return TlsMode::disabled;
  }
  for (const auto& [option, implied] : mysql_tls_options) {
    if (const char* value = url.setting(option.setting)) {
      mysql_options(handle, option.option, value);
    }
  }
  const TlsMode mode = std::max(tls_mode(url).value_or(TlsMode::preferred), TlsMode::preferred);
  return mode == TlsMode::preferred && uses_socket(url) ? TlsMode::disabled : mode;
}

unsigned number_setting(const Url& url, const char* name, unsigned otherwise) {
  const char* text = url.setting(name);
  return text ? static_cast<unsigned>(std::strtoul(text, nullptr, 10)) : otherwise;
}

void set_mysql_options(MYSQL* handle, const Url& url, std::chrono::seconds timeout) {
  const unsigned seconds =
      number_setting(url, "connect-timeout", static_cast<unsigned>(timeout.count()));
  for (const mysql_option option :
       {MYSQL_OPT_CONNECT_TIMEOUT, MYSQL_OPT_READ_TIMEOUT, MYSQL_OPT_WRITE_TIMEOUT}) {
    mysql_options(handle, option, &seconds);
  }
  const unsigned send_local_files = 0;
  mysql_options(handle, MYSQL_OPT_LOCAL_INFILE, &send_local_files);
  const unsigned protocol = uses_socket(url) ? MYSQL_PROTOCOL_SOCKET : MYSQL_PROTOCOL_TCP;
  mysql_options(handle, MYSQL_OPT_PROTOCOL, &protocol);
  for (const auto& [setting, option] : mysql_plain_options) {
    if (const char* value = url.setting(setting); value && *value != '\0') {
      mysql_options(handle, option, value);
    }
  }
  if (const char* methods = url.setting("restricted-auth")) {
    mysql_options(handle, MARIADB_OPT_RESTRICTED_AUTH,
                  (std::string(methods) + "," + MysqlTlsGate::method).c_str());
  }
}

}  // namespace

MysqlHandle log_in_to_mysql(Url url, std::chrono::seconds timeout) {
  complete_mysql_settings(url);
  start_mysql_library();
  const detail::SigpipeShield shield;
  MysqlHandle handle(mysql_init(nullptr));
  if (!handle) {
    throw DatabaseError("cannot start the MySQL client", "08001");
  }
  set_mysql_options(handle.get(), url, timeout);
  const MysqlTlsGate gate(handle.get(), set_mysql_tls(handle.get(), url));
  const bool logged_in =
      mysql_real_connect(handle.get(), url.setting("host"), url.setting("user"),
                         url.setting("password"), url.setting("dbname"),
                         number_setting(url, "port", 0), url.setting("socket"), 0) != nullptr;
  if (gate.refusal() || (logged_in && !gate.passed())) {
    throw DatabaseError(std::string("cannot have TLS as the URL or an option file demands: ") +
                            (gate.refusal() ? gate.refusal() : "the client did not check it"),
                        "08001");
  }
  if (!logged_in || mysql_set_character_set(handle.get(), "utf8mb4") != 0) {
    throw DatabaseError(mysql_error(handle.get()), "08001",
                        static_cast<int>(mysql_errno(handle.get())));
  }
  return handle;
}

}  // namespace idmill::db
