#pragma once

// Where a token starts and ends in any text.

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include "text/symbols.hpp"

namespace idmill::detail {

inline constexpr std::size_t longest_colour_code = 24;

/// What decides about an id lies this near to its start: more than any id, with what follows it.
inline constexpr std::size_t find_lookahead = 128;
inline constexpr std::size_t find_lookbehind = longest_colour_code;

/// Letters and digits; those and the underscore; those, the hyphen and the percent sign.
inline constexpr std::uint8_t alphanumeric_class = 1;
inline constexpr std::uint8_t word_class = 2;
inline constexpr std::uint8_t run_class = 4;

inline constexpr auto byte_classes = [] {
  std::array<std::uint8_t, 256> classes{};
  for (std::size_t c = 0; c < 128; ++c) {
    classes[c] =
        is_url_symbol(static_cast<char>(c)) ? alphanumeric_class | word_class | run_class : 0;
  }
  classes['_'] = word_class | run_class;
  classes['-'] = run_class;
  classes['%'] = run_class;
  return classes;
}();

inline bool has_class(char c, std::uint8_t wanted) noexcept {
  return (byte_classes[static_cast<unsigned char>(c)] & wanted) != 0;
}

inline bool is_word_byte(char c) noexcept { return has_class(c, word_class); }

/// Whether the letter or digit before `at` ends \n, \t, %22, \u0022 or a terminal colour.
bool follows_escape(std::string_view text, std::size_t at) noexcept;

inline bool starts_token(std::string_view text, std::size_t at) noexcept {
  if (at == 0 || !is_word_byte(text[at - 1])) {
    return true;
  }
  const auto back = [&](std::size_t count) { return at >= count ? text[at - count] : ' '; };
  return (back(2) == '\\' || back(3) == '%' || back(6) == '\\' || back(1) == 'm') &&
         follows_escape(text, at);
}

}  // namespace idmill::detail
