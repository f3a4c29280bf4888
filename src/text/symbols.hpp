#pragma once

// What a piece of text is made of.

#include <cstddef>
#include <string_view>

namespace idmill::detail {

constexpr bool is_ascii_digit(char c) noexcept { return c >= '0' && c <= '9'; }
constexpr bool is_ascii_upper(char c) noexcept { return c >= 'A' && c <= 'Z'; }
constexpr bool is_ascii_lower(char c) noexcept { return c >= 'a' && c <= 'z'; }

/// One of the default Nano ID alphabet.
constexpr bool is_url_symbol(char c) noexcept {
  return is_ascii_digit(c) || is_ascii_upper(c) || is_ascii_lower(c) || c == '_' || c == '-';
}

struct SymbolCounts {
  std::size_t digits = 0;
  std::size_t upper = 0;
  std::size_t lower = 0;
  /// Underscores and hyphens.
  std::size_t marks = 0;
  std::size_t others = 0;
  /// Digits, and the letters A to F in either case.
  std::size_t hex = 0;

  constexpr bool mixed_case() const noexcept { return upper > 0 && lower > 0; }
};

SymbolCounts count_symbols(std::string_view text) noexcept;

/// Up to 20 digits, as a 64-bit key has, with a sign or without.
bool is_integer_key(std::string_view text) noexcept;

/// Random text changes often between digits, capitals and small letters, and words seldom.
bool looks_random(std::string_view text) noexcept;

}  // namespace idmill::detail
