#pragma once

#include <array>

#include "idmill/names.hpp"

namespace idmill {

/// What an identifier is. `sqlserver` is a v7 rearranged so that SQL Server sorts it by time.
enum class Kind {
  v1,
  v3,
  v4,
  v5,
  v6,
  v7,
  v8,
  ulid,
  nanoid,
  type_id,
  sqlserver,
  nil,
  max,
  integer,
  unknown,
};

template <>
inline constexpr auto names<Kind> =
    std::to_array<std::string_view>({"v1", "v3", "v4", "v5", "v6", "v7", "v8", "ulid", "nanoid",
                                     "typeid", "sqlserver", "nil", "max", "integer", "unknown"});

}  // namespace idmill
