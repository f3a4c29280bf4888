#pragma once

// Loads, stores and constants that the AVX2 and AVX-512 kernels share.

#include <immintrin.h>

#include "idmill/detail/sse_text.hpp"
#include "text/kernels/lanes.hpp"

#define IDMILL_AVX2 gnu::target("avx2")

namespace idmill::detail::x86 {

/// Whether the CPU has each kernel's instructions, and the system saves their registers.
bool has_avx2() noexcept;
bool has_avx512_vbmi2() noexcept;

using sse::load16;
using sse::store16;

[[IDMILL_AVX2]] inline __m256i load32(const void* from) noexcept {
  return _mm256_loadu_si256(static_cast<const __m256i*>(from));
}

[[IDMILL_AVX2]] inline void store32(void* to, __m256i bytes) noexcept {
  _mm256_storeu_si256(static_cast<__m256i*>(to), bytes);
}

/// The same 16 bytes in both halves, because a byte shuffle cannot reach across them.
[[IDMILL_AVX2]] inline __m256i load16_twice(const void* from) noexcept {
  return _mm256_broadcastsi128_si256(load16(from));
}

[[IDMILL_AVX2]] inline __m256i load_halves(const void* low, const void* high) noexcept {
  return _mm256_inserti128_si256(_mm256_castsi128_si256(load16(low)), load16(high), 1);
}

[[IDMILL_AVX2]] inline void store_halves(void* low, void* high, __m256i bytes) noexcept {
  store16(low, _mm256_castsi256_si128(bytes));
  store16(high, _mm256_extracti128_si256(bytes, 1));
}

// Eight ULID digits are five whole bytes, so parsing puts them in four groups of eight lanes:
//   digits  [x x x x x x 0 1] [2 … 9]   [10 … 17]  [18 … 25]    x repeats digit 1, and is unused
//   bytes   [0]               [1 … 5]   [6 … 10]   [11 … 15]

constexpr int grouped_digit(int lane) noexcept { return lane < 6 ? 1 : lane - 6; }

/// The lane that holds an id's byte, once each group is a little-endian number.
constexpr int grouped_byte(int byte) noexcept { return (byte + 4) / 5 * 8 + 4 - (byte + 4) % 5; }

// Multipliers that join neighbours, of which the first is the more significant.
inline constexpr short join_nibbles = 0x01'10;
inline constexpr short join_5_bits = 0x01'20;
inline constexpr int join_10_bits = 0x0001'0400;

}  // namespace idmill::detail::x86
