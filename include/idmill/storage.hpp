#pragma once

// Database engines, and the column types in which they hold ids.

#include <array>
#include <string_view>

#include "idmill/names.hpp"
#include "idmill/order.hpp"

namespace idmill {

enum class Engine { postgresql, mysql, mariadb, sqlite, sqlserver };

template <>
inline constexpr auto names<Engine> =
    std::to_array<std::string_view>({"postgresql", "mysql", "mariadb", "sqlite", "sqlserver"});

/// A `text` storage holds canonical text, under a collation that keeps its order.
enum class Storage {
  postgresql_uuid,
  postgresql_bytea,
  postgresql_text,
  mysql_binary,
  /// BINARY(16) filled from UUID_TO_BIN(id, 1).
  mysql_binary_swap,
  mysql_text,
  mariadb_uuid,
  mariadb_binary,
  mariadb_text,
  sqlite_blob,
  sqlite_text,
  sqlserver_uniqueidentifier,
  sqlserver_binary,
  sqlserver_text,
};

template <>
inline constexpr auto names<Storage> = std::to_array<std::string_view>(
    {"postgresql:uuid", "postgresql:bytea", "postgresql:text", "mysql:binary", "mysql:binary-swap",
     "mysql:text", "mariadb:uuid", "mariadb:binary", "mariadb:text", "sqlite:blob", "sqlite:text",
     "sqlserver:uniqueidentifier", "sqlserver:binary", "sqlserver:text"});

Engine engine_of(Storage storage) noexcept;
Order order_of(Storage storage) noexcept;

}  // namespace idmill
