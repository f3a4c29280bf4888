#pragma once

// The arrangements in which platforms hold a UUID's 128 bits.

#include <array>
#include <string_view>

#include "idmill/export.h"
#include "idmill/names.hpp"
#include "idmill/result.hpp"
#include "idmill/uuid.hpp"

namespace idmill {

enum class Layout {
  /// The order of the text.
  rfc = 0,
  /// The bytes of .NET's Guid.ToByteArray(), which are also a `uniqueidentifier`'s raw bytes.
  dotnet = 1,
  /// The bytes of MySQL's UUID_TO_BIN(id, 1).
  mysql_swap = 2,
  /// A valid v8 that a `uniqueidentifier` column sorts in the order of the v7 it came from.
  sqlserver = 3,
  /// Each half reversed: the bytes of BSON's subtype 3, as MongoDB's Java driver wrote them.
  java_legacy = 4,
};

template <>
inline constexpr auto names<Layout> =
    std::to_array<std::string_view>({"rfc", "dotnet", "mysql-swap", "sqlserver", "java-legacy"});

/// `sqlserver` fails with Errc::wrong_version unless `id` is a v7. The others never fail.
IDMILL_API Result<Uuid> apply_layout(const Uuid& id, Layout layout);

/// The inverse. `sqlserver` fails with Errc::wrong_version unless `stored` is a v8.
IDMILL_API Result<Uuid> undo_layout(const Uuid& stored, Layout layout);

}  // namespace idmill
