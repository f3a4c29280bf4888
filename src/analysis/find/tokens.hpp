#pragma once

// Where a token starts and ends in any text.

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string_view>

#include "idmill/detail/bits.hpp"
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

/// A bit for each of 16 bytes that is of `run_class`, the first byte's being the highest.
inline std::uint64_t run_bits(const char* first) noexcept {
  using Lanes = std::uint8_t __attribute__((vector_size(16)));
  Lanes bytes;
  std::memcpy(&bytes, first, sizeof bytes);
  const auto in_run = (((bytes | 0x20) - 'a') < 26) | ((bytes - '0') < 10) | (bytes == '_') |
                      (bytes == '-') | (bytes == '%');
  // Each byte keeps a bit of its own, and the product adds them up in the top one.
  const auto gathered = [](std::uint64_t word) {
    return (word & 0x8040'2010'0804'0201) * 0x0101'0101'0101'0101 >> 56;
  };
  const auto [high, low] = words_of(std::bit_cast<Bytes>(in_run));
  return gathered(high) << 8 | gathered(low);
}

/// Where the first run of `shortest` bytes, at most 32, starts, from `at` on, or else a place at or
/// past `limit`. Every id is such a run, and ordinary text has few.
inline std::size_t next_long_run(std::string_view text, std::size_t at, std::size_t limit,
                                 std::size_t shortest) noexcept {
  constexpr std::size_t step = 16;
  std::size_t next = at;
  for (std::uint64_t seen = 0;
       shortest >= step && next < limit + shortest && next + step <= text.size();) {
    seen = seen << step | run_bits(text.data() + next);
    next += step;
    // A bit survives where a run of 2, 4, 8, 16 and then `shortest` bytes ends.
    std::uint64_t ends = seen & seen >> 1;
    ends &= ends >> 2;
    ends &= ends >> 4;
    ends &= ends >> 8;
    ends &= (ends >> (shortest - step)) & 0xffff;
    if (ends != 0) {
      return next + 1 - static_cast<std::size_t>(std::bit_width(ends)) - shortest;
    }
  }
  at = next - std::min(next - at, shortest - 1);
  next = at;
  for (; at < limit && next - at < shortest; ++next) {
    if (next == text.size()) {
      return limit;
    }
    at = has_class(text[next], run_class) ? at : next + 1;
  }
  return at;
}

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
