#pragma once

#include <mysql.h>

#include "db/tls_mode.hpp"

struct st_plugin_vio;

namespace idmill::db {

/// Holds one login, made by this thread while the object exists, to a TLS mode.
///
/// Connector/C alone would not: it logs in unencrypted when the server offers no TLS, and from 3.4
/// it waives checks for a local address or an environment variable. So when TLS is demanded, the
/// login starts with an authentication method of ours, which sends no password. It checks the
/// connection, and the server then asks for the account's own method.
class MysqlTlsGate {
 public:
  MysqlTlsGate(MYSQL* handle, TlsMode mode);
  MysqlTlsGate(const MysqlTlsGate&) = delete;
  MysqlTlsGate& operator=(const MysqlTlsGate&) = delete;
  ~MysqlTlsGate();

  static constexpr const char* method = "idmill_tls_gate";

  /// Call it once, after the client library is initialised.
  static void register_method();

  /// Whether the connection is as demanded. Ask after logging in.
  bool passed() const noexcept { return passed_; }
  /// Why the gate stopped the login, if it did.
  const char* refusal() const noexcept { return refusal_; }

 private:
  static int authenticate(st_plugin_vio* channel, MYSQL* handle) noexcept;

  TlsMode mode_;
  bool passed_;
  const char* refusal_ = nullptr;
};

}  // namespace idmill::db
