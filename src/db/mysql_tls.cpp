#include "db/mysql_tls.hpp"

// These need the types of <mysql.h>.
#include <ma_pvio.h>
#include <mysql/plugin_auth.h>
#include <openssl/ssl.h>
#include <openssl/x509v3.h>

#include <string_view>

namespace idmill::db {
namespace {

constexpr unsigned long first_waiving_client = 30400;

// Connector/C's interface for plugins, whose installed headers include others that are not.
struct ConnectorTls {
  void* data;
  MARIADB_PVIO* transport;
  const SSL* session;
};

struct AuthenticationPlugin {
  st_mysql_client_plugin header;
  int (*authenticate)(st_plugin_vio*, MYSQL*);
};

constexpr int authentication_plugin_type = 2;
constexpr unsigned authentication_plugin_version = 0x0100;

thread_local MysqlTlsGate* open_gate = nullptr;

bool client_uses_openssl() {
  const char* library = "";
  mariadb_get_infov(nullptr, MARIADB_TLS_LIBRARY, static_cast<void*>(&library));
  return std::string_view(library).starts_with("OpenSSL");
}

/// Null when the certificate meets the mode.
const char* certificate_fault(const MYSQL& handle, TlsMode mode) {
  if (mode < TlsMode::verify_ca) {
    return nullptr;
  }
  if (!client_uses_openssl()) {
    return mysql_get_client_version() < first_waiving_client
               ? nullptr
               : "verifying a certificate with Connector/C 3.4 needs one built with OpenSSL";
  }
  const SSL* session = static_cast<const ConnectorTls*>(handle.net.pvio->ctls)->session;
  X509* certificate = SSL_get0_peer_certificate(session);
  if (!certificate) {
    return "the server has no certificate";
  }
  if (const long verdict = SSL_get_verify_result(session); verdict != X509_V_OK) {
    return X509_verify_cert_error_string(verdict);
  }
  const bool named = X509_check_host(certificate, handle.host, 0, 0, nullptr) == 1 ||
                     X509_check_ip_asc(certificate, handle.host, 0) == 1;
  return named || mode == TlsMode::verify_ca ? nullptr
                                             : "the server's certificate is for another host";
}

}  // namespace

MysqlTlsGate::MysqlTlsGate(MYSQL* handle, TlsMode mode)
    : mode_(mode), passed_(mode < TlsMode::required) {
  const TlsMode verified = client_uses_openssl() ? TlsMode::verify_identity : TlsMode::verify_ca;
  const my_bool encrypt = mode >= TlsMode::preferred ? 1 : 0;
  const my_bool verify = mode >= verified ? 1 : 0;
  mysql_options(handle, MYSQL_OPT_SSL_ENFORCE, &encrypt);
  mysql_options(handle, MYSQL_OPT_SSL_VERIFY_SERVER_CERT, &verify);
  if (!passed_) {
    mysql_options(handle, MYSQL_DEFAULT_AUTH, method);
  }
  open_gate = this;
}

MysqlTlsGate::~MysqlTlsGate() { open_gate = nullptr; }

void MysqlTlsGate::register_method() {
  static AuthenticationPlugin plugin{{.type = authentication_plugin_type,
                                      .interface_version = authentication_plugin_version,
                                      .name = method},
                                     authenticate};
  // Should this fail, no login passes the gate.
  MYSQL* handle = mysql_init(nullptr);
  mysql_client_register_plugin(handle, &plugin.header);
  mysql_close(handle);
}

int MysqlTlsGate::authenticate(st_plugin_vio* channel, MYSQL* handle) noexcept {
  MysqlTlsGate* gate = open_gate;
  if (!gate) {
    return CR_ERROR;
  }
  if ((handle->server_capabilities & CLIENT_SSL) == 0) {
    gate->refusal_ = "the server does not offer it";
    return CR_ERROR;
  }
  // The first packet starts TLS, and carries the names of the user and the database.
  if (channel->write_packet(channel, nullptr, 0) != 0 || !mysql_get_ssl_cipher(handle)) {
    return CR_ERROR;
  }
  gate->refusal_ = certificate_fault(*handle, gate->mode_);
  gate->passed_ = gate->refusal_ == nullptr;
  return gate->passed_ ? CR_OK : CR_ERROR;
}

}  // namespace idmill::db
