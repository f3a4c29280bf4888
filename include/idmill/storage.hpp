#pragma once

// Database engines, and the column types in which they hold ids.

#include <array>
#include <string_view>

#include "idmill/export.h"
#include "idmill/names.hpp"
#include "idmill/order.hpp"

namespace idmill {

enum class Engine {
  postgresql = 0,
  mysql = 1,
  mariadb = 2,
  sqlite = 3,
  sqlserver = 4,
};

template <>
inline constexpr auto names<Engine> =
    std::to_array<std::string_view>({"postgresql", "mysql", "mariadb", "sqlite", "sqlserver"});

/// A `text` storage holds canonical text, under a collation that keeps its order.
enum class Storage {
  postgresql_uuid = 0,
  postgresql_bytea = 1,
  postgresql_text = 2,
  mysql_binary = 3,
  /// BINARY(16) filled from UUID_TO_BIN(id, 1).
  mysql_binary_swap = 4,
  mysql_text = 5,
  mariadb_uuid = 6,
  mariadb_binary = 7,
  mariadb_text = 8,
  sqlite_blob = 9,
  sqlite_text = 10,
  sqlserver_uniqueidentifier = 11,
  sqlserver_binary = 12,
  sqlserver_text = 13,
};

template <>
inline constexpr auto names<Storage> = std::to_array<std::string_view>(
    {"postgresql:uuid", "postgresql:bytea", "postgresql:text", "mysql:binary", "mysql:binary-swap",
     "mysql:text", "mariadb:uuid", "mariadb:binary", "mariadb:text", "sqlite:blob", "sqlite:text",
     "sqlserver:uniqueidentifier", "sqlserver:binary", "sqlserver:text"});

IDMILL_API Engine engine_of(Storage storage) noexcept;
IDMILL_API Order order_of(Storage storage) noexcept;

}  // namespace idmill
