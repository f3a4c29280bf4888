#pragma once

#include <array>
#include <string_view>

#include "idmill/names.hpp"

namespace idmill {

/// What a run of an id's bits is for.
enum class FieldRole {
  prefix = 0,
  time = 1,
  version = 2,
  variant = 3,
  sequence = 4,
  node = 5,
  random = 6,
  hash = 7,
  other = 8,
};

template <>
inline constexpr auto names<FieldRole> = std::to_array<std::string_view>(
    {"prefix", "time", "version", "variant", "sequence", "node", "random", "hash", "other"});

}  // namespace idmill
