#pragma once

#include <libpq-fe.h>

#include <chrono>
#include <memory>
#include <string>
#include <string_view>

#include "db/url.hpp"

namespace idmill::db {

template <auto release>
struct PgRelease {
  void operator()(auto* resource) const noexcept { release(resource); }
};

using PgReply = std::unique_ptr<PGresult, PgRelease<PQclear>>;

bool is_libpq_setting(std::string_view name);

/// A libpq connection whose waits can be limited, as those of PQexec cannot. Failures are
/// DatabaseErrors.
class PostgresqlLink {
 public:
  PostgresqlLink(const Url& url, std::chrono::seconds login_timeout);

  PGconn* handle() const noexcept { return handle_.get(); }

  /// Zero is no limit.
  void limit_silence(std::chrono::milliseconds limit) noexcept { silence_limit_ = limit; }

  /// Takes what a PQsend function returned.
  void check_sent(int sent) const;
  /// False if the server stayed silent for `limit`, with the next result still to come.
  bool await_result(std::chrono::milliseconds limit) const;
  /// The result of the last statement that was sent.
  PgReply receive() const;
  PgReply ask(const std::string& sql) const;

 private:
  [[noreturn]] void fail(const PGresult* reply) const;

  std::unique_ptr<PGconn, PgRelease<PQfinish>> handle_;
  std::chrono::milliseconds silence_limit_{0};
};

}  // namespace idmill::db
