#pragma once

#include <mysql.h>

#include <chrono>
#include <memory>

#include "db/url.hpp"
#include "platform/posix/sigpipe.hpp"

namespace idmill::db {

struct MysqlRelease {
  void operator()(MYSQL* handle) const noexcept {
    const detail::SigpipeShield shield;
    mysql_close(handle);
  }
  void operator()(MYSQL_RES* result) const noexcept { mysql_free_result(result); }
  void operator()(MYSQL_STMT* statement) const noexcept { mysql_stmt_close(statement); }
};

using MysqlHandle = std::unique_ptr<MYSQL, MysqlRelease>;

/// What the URL leaves out comes from the environment, then from the option files. `timeout`
/// limits each wait for the server, until the caller changes it.
MysqlHandle log_in_to_mysql(Url url, std::chrono::seconds timeout);

}  // namespace idmill::db
