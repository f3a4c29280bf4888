#pragma once

#include <cstddef>
#include <optional>
#include <string_view>

#include "idmill/export.h"

namespace idmill {

/// The words for an enumeration's values, in their order, as the command line spells them. The
/// header of each such enumeration specialises this with an array of std::string_view. A value's
/// number never changes: a later release only adds values, after the last.
template <class Enum>
IDMILL_LOCAL inline constexpr std::nullptr_t names = nullptr;

/// "unknown" for a value that these headers lack, as one from a newer shared library.
template <class Enum>
IDMILL_LOCAL constexpr std::string_view name_of(Enum value) noexcept {
  const auto index = static_cast<std::size_t>(value);
  return index < names<Enum>.size() ? names<Enum>[index] : "unknown";
}

template <class Enum>
IDMILL_LOCAL constexpr std::optional<Enum> from_name(std::string_view name) noexcept {
  for (std::size_t i = 0; i < names<Enum>.size(); ++i) {
    if (names<Enum>[i] == name) {
      return static_cast<Enum>(i);
    }
  }
  return std::nullopt;
}

}  // namespace idmill
