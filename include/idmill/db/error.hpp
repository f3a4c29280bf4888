#pragma once

#include <string>
#include <utility>

#include "idmill/error.hpp"

namespace idmill::db {

/// A database refused something or could not be reached. The message never holds a password.
class DatabaseError : public Error {
 public:
  explicit DatabaseError(const std::string& message, std::string sqlstate = {}, int number = 0)
      : Error(Errc::database_failure, message), sqlstate_(std::move(sqlstate)), number_(number) {}

  /// Five characters, such as "42501", or empty where the engine has none. It starts with "08"
  /// when a connection failed or was lost.
  const std::string& sqlstate() const noexcept { return sqlstate_; }

  /// MySQL's error number or SQLite's primary result code; 0 for PostgreSQL.
  int number() const noexcept { return number_; }

 private:
  std::string sqlstate_;
  int number_;
};

}  // namespace idmill::db
