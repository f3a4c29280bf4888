#pragma once

// The orders in which engines and platforms sort 128-bit ids.

#include <array>
#include <compare>
#include <string_view>

#include "idmill/export.h"
#include "idmill/names.hpp"
#include "idmill/uuid.hpp"

namespace idmill {

enum class Order {
  /// PostgreSQL's `uuid`, every binary column, and .NET's Guid.CompareTo.
  bytes = 0,
  /// SQL Server's `uniqueidentifier`, and .NET's SqlGuid.
  sqlserver = 1,
  /// MariaDB's `UUID`.
  mariadb = 2,
  /// java.util.UUID.compareTo.
  java = 3,
  /// A binary column filled from Guid.ToByteArray().
  dotnet_bytes = 4,
  /// A binary column filled from UUID_TO_BIN(id, 1).
  mysql_swap = 5,
};

template <>
inline constexpr auto names<Order> = std::to_array<std::string_view>(
    {"bytes", "sqlserver", "mariadb", "java", "dotnet-bytes", "mysql-swap"});

/// Bytes whose plain order is the id's place in `order`.
IDMILL_API Bytes sort_key(const Uuid& id, Order order) noexcept;

/// Weak, because MariaDB takes an id that it does not keep for another one.
IDMILL_API std::weak_ordering compare(const Uuid& a, const Uuid& b, Order order) noexcept;

/// A comparator for containers and algorithms: `std::ranges::sort(ids, OrderLess{Order::java})`.
struct OrderLess {
  Order order = Order::bytes;

  bool operator()(const Uuid& a, const Uuid& b) const noexcept {
    return std::is_lt(compare(a, b, order));
  }
};

/// What a column of MariaDB's `UUID` type does with a value.
enum class MariadbFate {
  /// Kept, and sorted by its bytes: every v6 and v7.
  kept = 0,
  /// Kept, but sorted by its last group first: v1 to v5, and 19% of raw ULIDs.
  reordered = 1,
  /// Refused as text, and silently changed as binary: 25% of raw ULIDs.
  refused = 2,
};

IDMILL_API MariadbFate mariadb_fate(const Uuid& id) noexcept;

/// What MariaDB's `UUID` gives back for an id that was written as 16 bytes. When bytes 6 and 8 are
/// both 0x80, a query that sorts can change it again.
IDMILL_API Uuid mariadb_read_back(const Uuid& id) noexcept;

}  // namespace idmill
