#pragma once

// The AVX2 kernel's writer of a UUID, which a program that is compiled for AVX2 takes inline.

#include <immintrin.h>

#include <cstdint>
#include <cstring>

#include "idmill/detail/sse_text.hpp"

namespace idmill::detail::avx2 {

//   digits   [0 … 15]                        [16 … 31]
//   reached  [4 … 19]                        [16 … 31]       a byte shuffle stays in its half
//   text     [4…7 - 8…11 - 12…15 - 16]       [17…19 - 20…31]
// The first four digits are stored on their own.
[[gnu::target("avx2")]] inline void format_uuid(const std::uint8_t* id, char* text) noexcept {
  const __m256i words = _mm256_cvtepu8_epi16(sse::load16(id));
  const __m256i nibbles =
      (_mm256_srli_epi16(words, 4) | _mm256_slli_epi16(words, 8)) & _mm256_set1_epi8(0xf);
  const __m256i digits =
      _mm256_shuffle_epi8(_mm256_broadcastsi128_si256(sse::load16("0123456789abcdef")), nibbles);
  const __m256i reached =
      _mm256_permutevar8x32_epi32(digits, _mm256_setr_epi32(1, 2, 3, 4, 4, 5, 6, 7));
  const __m256i spread = _mm256_setr_epi8(0, 1, 2, 3, -1, 4, 5, 6, 7, -1, 8, 9, 10, 11, -1, 12,  //
                                          1, 2, 3, -1, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
  const __m256i hyphens = _mm256_setr_epi32(0, '-', '-' << 8, '-' << 16, '-' << 24, 0, 0, 0);
  std::memcpy(text, &digits, 4);
  _mm256_storeu_si256(reinterpret_cast<__m256i*>(text + 4),
                      _mm256_shuffle_epi8(reached, spread) | hyphens);
}

}  // namespace idmill::detail::avx2
