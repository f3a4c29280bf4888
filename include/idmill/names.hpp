#pragma once

#include <cstddef>
#include <optional>
#include <string_view>

namespace idmill {

/// The words for an enumeration's values, in their order, as the command line spells them. The
/// header of each such enumeration specialises this with an array of std::string_view.
template <class Enum>
inline constexpr std::nullptr_t names = nullptr;

template <class Enum>
constexpr std::string_view name_of(Enum value) noexcept {
  return names<Enum>[static_cast<std::size_t>(value)];
}

template <class Enum>
constexpr std::optional<Enum> from_name(std::string_view name) noexcept {
  for (std::size_t i = 0; i < names<Enum>.size(); ++i) {
    if (names<Enum>[i] == name) {
      return static_cast<Enum>(i);
    }
  }
  return std::nullopt;
}

}  // namespace idmill
