#pragma once

// The parts of a ULID's text, for the portable kernel on x86-64. SSE2 cannot look bytes up in a
// table, so the letters that the alphabet skips (I, L, O and U) are counted by arithmetic.

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>

#include "idmill/detail/scalar_text.hpp"
#include "idmill/detail/sse_text.hpp"

namespace idmill::detail::sse {

inline __m128i load4(const void* from) noexcept {
  int bytes = 0;
  std::memcpy(&bytes, from, sizeof bytes);
  return _mm_cvtsi32_si128(bytes);
}

//   value    0…9   10…17   18 19   20 21   22…26   27…31
//   digit    0…9   A…H     J  K    M  N    P…T     V…Z
//   skipped  0     0       1       2       3       4
inline __m128i crockford_digits_of(__m128i values) noexcept {
  // An average rounds up, so this is '0' + 1 for 18 and 19, and '0' + 2 for 20 and 21.
  const __m128i halved = _mm_avg_epu8(_mm_subs_epu8(values, splat<17>()), splat<2 * '0'>());
  const __m128i offsets =
      _mm_sub_epi8(_mm_min_epu8(halved, splat<'0' + 3>()), _mm_cmpgt_epi8(values, splat<26>()));
  const __m128i letters = _mm_cmpgt_epi8(values, splat<9>());
  return _mm_add_epi8(_mm_add_epi8(values, offsets), letters & splat<'A' - '0' - 10>());
}

// Five bytes make four 16-bit words, and each word makes two digits, a and b:
//   words     the two bytes that hold them    ..aaaaab bbbb....
//   aligned   by a multiplication             aaaaabbb bb......
//   values    little-endian                   000bbbbb 000aaaaa
inline void format_16_digits(const std::uint8_t* bytes, char* text) noexcept {
  const __m128i words = _mm_unpacklo_epi8(_mm_unpacklo_epi32(load4(bytes + 1), load4(bytes + 6)),
                                          _mm_unpacklo_epi32(load4(bytes), load4(bytes + 5)));
  const __m128i aligned = _mm_mullo_epi16(words, _mm_setr_epi16(1, 4, 16, 64, 1, 4, 16, 64));
  const __m128i values =
      _mm_srli_epi16(aligned, 11) | (_mm_slli_epi16(aligned, 2) & _mm_set1_epi16(0x1f00));
  store16(text, crockford_digits_of(values));
}

/// Each Crockford digit's value, and more than 31 for any other byte.
inline __m128i crockford_values_of(__m128i chars) noexcept {
  const __m128i upper = chars & splat<0xdf>();
  const auto is = [&](char letter) { return _mm_cmpeq_epi8(upper, _mm_set1_epi8(letter)); };
  const auto follows = [&](char letter) { return _mm_cmpgt_epi8(upper, _mm_set1_epi8(letter)); };
  // A comparison that holds is -1.
  const __m128i minus_skipped = _mm_add_epi8(_mm_add_epi8(follows('I'), follows('L')),
                                             _mm_add_epi8(follows('O'), follows('U')));
  const __m128i rank = _mm_add_epi8(_mm_sub_epi8(upper, splat<'A'>()), minus_skipped);
  const __m128i as_letter =
      _mm_adds_epu8(rank, splat<10>()) | is('I') | is('L') | is('O') | is('U');
  // '9' goes to 0xff, so what follows it wraps around, and stays below the digits from there on.
  const __m128i topmost = _mm_add_epi8(chars, splat<0xff - '9'>());
  const __m128i as_digit = _mm_sub_epi8(_mm_subs_epu8(topmost, splat<22>()), splat<0xe0>());
  return _mm_min_epu8(as_digit, as_letter);
}

/// The numbers that the first and the last eight digits spell. False if any is not a digit.
inline bool parse_16_digits(const char* text, std::int64_t& upper, std::int64_t& lower) noexcept {
  const __m128i values = crockford_values_of(load16(text));
  const __m128i tens =
      (_mm_slli_epi16(values, 5) | _mm_srli_epi16(values, 8)) & _mm_set1_epi16(0x3ff);
  const __m128i twenties = _mm_madd_epi16(tens, _mm_set1_epi32(0x0001'0400));
  const __m128i forties =
      _mm_mul_epu32(twenties, _mm_set1_epi32(1 << 20)) | _mm_srli_epi64(twenties, 32);
  upper = _mm_cvtsi128_si64(forties);
  lower = _mm_cvtsi128_si64(_mm_unpackhi_epi64(forties, forties));
  return _mm_movemask_epi8(_mm_adds_epu8(values, splat<0x80 - 32>())) == 0;
}

/// Each Crockford digit's value in each of four places, the highest first. It saves their shifts.
inline constexpr auto placed_values = [] {
  std::array<std::array<std::int32_t, 256>, 4> placed{};
  for (std::size_t place = 0; place < placed.size(); ++place) {
    for (std::size_t byte = 0; byte < 256; ++byte) {
      placed[place][byte] = crockford_values[byte] << (5 * (placed.size() - 1 - place));
    }
  }
  return placed;
}();

/// The number that up to four Crockford digits spell, or a negative one.
template <std::size_t count>
std::int64_t placed_number_at(const char* text) noexcept {
  std::int32_t number = 0;
#pragma GCC unroll 4
  for (std::size_t i = 0; i < count; ++i) {
    number |= placed_values[placed_values.size() - count + i][static_cast<unsigned char>(text[i])];
  }
  return number;
}

inline std::int64_t number_of_10_digits(const char* text) noexcept {
  return (placed_number_at<2>(text) << 40) | (placed_number_at<4>(text + 2) << 20) |
         placed_number_at<4>(text + 6);
}

}  // namespace idmill::detail::sse
