#pragma once

// One UUID's text on x86, compiled into the caller because a call would cost as much as the work.

#include <emmintrin.h>

#include <bit>
#include <cstdint>
#include <cstring>

#ifdef __SSSE3__
#include <tmmintrin.h>
#endif

namespace idmill::detail::sse {

inline __m128i load16(const void* from) noexcept {
  return _mm_loadu_si128(static_cast<const __m128i*>(from));
}

inline void store16(void* to, __m128i bytes) noexcept {
  _mm_storeu_si128(static_cast<__m128i*>(to), bytes);
}

template <std::uint8_t byte>
__m128i splat() noexcept {
#if defined(__AVX2__) && !defined(__clang__)
  // Here g++ 12 builds a constant of equal integers in three steps, but loads one of floats.
  __m128 floats = _mm_set1_ps(std::bit_cast<float>(byte * 0x0101'0101U));
  __asm__("" : "+x"(floats));
  return _mm_castps_si128(floats);
#else
  return _mm_set1_epi8(static_cast<char>(byte));
#endif
}

/// Something for each of a UUID's 32 digits.
struct Digits {
  __m128i head;
  __m128i tail;
};

inline Digits nibbles_of(const std::uint8_t* id) noexcept {
  const __m128i bytes = load16(id);
  const __m128i high = _mm_srli_epi16(bytes, 4);
  return {_mm_unpacklo_epi8(high, bytes) & splat<0xf>(),
          _mm_unpackhi_epi8(high, bytes) & splat<0xf>()};
}

inline __m128i hex_digits_of(__m128i nibbles) noexcept {
  const __m128i letters = _mm_cmpgt_epi8(nibbles, splat<9>());
  return _mm_add_epi8(nibbles | splat<'0'>(), letters & splat<'a' - '0' - 10>());
}

//   groups  digits [8…11] [12…15] [16…19] [16…19]
//   middle  text [8 … 23]: - 8…11 - 12…15 - 16…19 -
// The middle is stored last, over the misplaced digits of the two ends.
inline void format_uuid(const std::uint8_t* id, char* text) noexcept {
  const Digits nibbles = nibbles_of(id);
  const __m128i head = hex_digits_of(nibbles.head);
  const __m128i tail = hex_digits_of(nibbles.tail);
  const __m128i groups = _mm_castps_si128(
      _mm_shuffle_ps(_mm_castsi128_ps(head), _mm_castsi128_ps(tail), _MM_SHUFFLE(0, 0, 3, 2)));
  const __m128i middle = (_mm_slli_epi64(groups, 8) & _mm_set_epi64x(0, 0xff'ffff'ff00)) |
                         (_mm_slli_si128(groups, 2) & _mm_set_epi64x(0xffff, -0x1'0000'0000'0000)) |
                         (_mm_srli_epi64(groups, 8) & _mm_set_epi64x(0xff'ffff'ff00'0000, 0));
  store16(text, head);
  store16(text + 20, tail);
  store16(text + 8, middle | _mm_setr_epi32('-', '-' << 8, '-' << 16, '-' << 24));
}

// These two need SSSE3. Where the compiler was not told of it, it refuses the intrinsics, and
// `volatile` keeps the instructions behind the caller's check.

/// Bytes 4 to 15 of `first`, then 0 to 3 of `second`.
inline __m128i from_fifth_byte(__m128i first, __m128i second) noexcept {
#ifdef __SSSE3__
  return _mm_alignr_epi8(second, first, 4);
#else
  __asm__ volatile("palignr {$4, %1, %0|%0, %1, 4}" : "+x"(second) : "x"(first));
  return second;
#endif
}

/// table[index], or 0 where the index is negative.
inline __m128i look_up(__m128i table, __m128i index) noexcept {
#ifdef __SSSE3__
  return _mm_shuffle_epi8(table, index);
#else
  __asm__ volatile("pshufb {%1, %0|%0, %1}" : "+x"(table) : "x"(index));
  return table;
#endif
}

//   text [0 … 3]    digits 0…3
//   text [4 … 19]   digits 4…7 - 8…11 - 12…15 - 16
//   text [20 … 35]  digits 17…19 - 20…31
// Stores that overlap would be simpler, but slower.
inline void format_uuid_ssse3(const std::uint8_t* id, char* text) noexcept {
  const __m128i symbols = load16("0123456789abcdef");
  const Digits nibbles = nibbles_of(id);
  const __m128i head = look_up(symbols, nibbles.head);
  const __m128i tail = look_up(symbols, nibbles.tail);
  const __m128i middle = from_fifth_byte(head, tail);
  int first_digits = _mm_cvtsi128_si32(head);
  __asm__("" : "+r"(first_digits));  // A third store from a vector would be the slowest step.
  std::memcpy(text, &first_digits, sizeof first_digits);
  store16(text + 4,
          look_up(middle, _mm_setr_epi8(0, 1, 2, 3, -1, 4, 5, 6, 7, -1, 8, 9, 10, 11, -1, 12)) |
              _mm_setr_epi32(0, '-', '-' << 8, '-' << 16));
  store16(text + 20,
          look_up(tail, _mm_setr_epi8(1, 2, 3, -1, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15)) |
              _mm_setr_epi32('-' << 24, 0, 0, 0));
}

/// Each hex digit's value, and more than 15 for any other byte.
inline __m128i hex_values_of(__m128i chars) noexcept {
  // '9' goes to 0xff, so what follows it wraps around, and stays below the digits from there on.
  const __m128i topmost = _mm_add_epi8(chars, splat<0xff - '9'>());
  const __m128i as_digit = _mm_sub_epi8(_mm_subs_epu8(topmost, splat<6>()), splat<0xf0>());
  const __m128i as_letter =
      _mm_adds_epu8(_mm_sub_epi8(chars | splat<0x20>(), splat<'a'>()), splat<10>());
  return _mm_min_epu8(as_digit, as_letter);
}

/// From 0000bbbb 0000aaaa to 00000000 aaaabbbb, in each 16 bits.
inline __m128i join_nibbles(__m128i values) noexcept {
#ifdef __SSSE3__
  return _mm_maddubs_epi16(values, _mm_set1_epi16(0x01'10));
#else
  return _mm_srli_epi16(values | _mm_slli_epi16(values, 12), 8);
#endif
}

//   head  text [0 … 7] [9 … 12] [14 … 17]
//   tail  text [19 … 22] [24 … 35]
inline bool parse_uuid(const char* text, std::uint8_t* id) noexcept {
  const __m128i head = hex_values_of(
      _mm_unpacklo_epi64(load16(text), _mm_unpacklo_epi32(load16(text + 9), load16(text + 14))));
  const __m128i tail = hex_values_of(_mm_castps_si128(
      _mm_move_ss(_mm_castsi128_ps(load16(text + 20)), _mm_castsi128_ps(load16(text + 19)))));
  constexpr int hyphen_places = 0b1000'0100'0010'0001;  // Of text [8 … 23].
  const int hyphens = _mm_movemask_epi8(_mm_cmpeq_epi8(load16(text + 8), splat<'-'>()));
  const int above_15 = _mm_movemask_epi8(_mm_adds_epu8(head | tail, splat<0x70>()));
  if ((above_15 | (~hyphens & hyphen_places)) != 0) [[unlikely]] {
    return false;
  }
  store16(id, _mm_packus_epi16(join_nibbles(head), join_nibbles(tail)));
  return true;
}

}  // namespace idmill::detail::sse
