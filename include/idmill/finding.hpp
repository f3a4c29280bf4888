#pragma once

#include <array>
#include <string>
#include <string_view>

#include "idmill/names.hpp"

namespace idmill {

/// In rising order, so that severities compare.
enum class Severity { note = 0, warning = 1, error = 2 };

template <>
inline constexpr auto names<Severity> =
    std::to_array<std::string_view>({"note", "warning", "error"});

/// Something wrong with a set of ids, or with the way they are stored.
struct Finding {
  /// A name that never changes, such as "mixed-layouts".
  std::string rule;
  Severity severity = Severity::warning;
  /// What was seen, with its figures.
  std::string evidence;
  /// The SQL, command or change that mends it.
  std::string fix;
};

}  // namespace idmill
