// AVX-512 VBMI: any byte can move to any lane, and any bit field to any byte. Masked loads and
// stores touch only an id's own text. Batches are parsed two ids to a vector.

#ifdef __x86_64__

#include <cstring>

#include "text/kernels/kernel.hpp"
#include "text/kernels/scalar.hpp"
#include "text/kernels/x86.hpp"

// These releases of clang take 512-bit vectors for a feature of their own, which zig turns off.
#if defined(__clang__) && !defined(__apple_build_version__) && __clang_major__ >= 18 && \
    __clang_major__ <= 21
#define IDMILL_WIDE ",evex512"
#else
#define IDMILL_WIDE
#endif
#define IDMILL_AVX512 \
  gnu::target("avx2,bmi2,popcnt,avx512f,avx512bw,avx512vl,avx512vbmi,avx512vbmi2" IDMILL_WIDE)

// g++ 12 warns about the lanes that its own intrinsics leave undefined (GCC bug 105593).
#pragma GCC diagnostic push
#ifndef __clang__
#pragma GCC diagnostic ignored "-Wuninitialized"
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#endif

namespace idmill::detail::avx512 {
namespace {

[[IDMILL_AVX512]] __m256i vector(const std::array<std::uint8_t, 32>& constant) noexcept {
  return x86::load32(constant.data());
}

[[IDMILL_AVX512]] __m512i vector(const std::array<std::uint8_t, 64>& constant) noexcept {
  return _mm512_loadu_si512(constant.data());
}

template <std::size_t size>
[[IDMILL_AVX512]] __m512i load_exactly(const char* text) noexcept {
  return _mm512_maskz_loadu_epi8((__mmask64{1} << size) - 1, text);
}

/// table[index % 128]
[[IDMILL_AVX512]] __m512i look_up_128(const void* table, __m512i index) noexcept {
  const auto* halves = static_cast<const __m512i*>(table);
  return _mm512_permutex2var_epi8(_mm512_loadu_si512(halves), index,
                                  _mm512_loadu_si512(halves + 1));
}

//   groups   four bytes in each 64 bits      [0 1 2 3 . . . .] [4 5 6 7 . . . .] …
//   digits   one for each nibble             [0 … 31]
//   head     with hyphens                    [0…7 - 8…11 - 12…15 - 16…19 - 20…27]
[[IDMILL_AVX512]] void format_uuid(const std::uint8_t* id, char* text) noexcept {
  static constexpr auto nibble_bits = lanes<32>([](int i) { return 4 * (i % 8 ^ 1); });
  static constexpr auto symbols = repeated<32>(hex_digits);
  static constexpr auto hyphens = repeated<32>("-");
  static constexpr auto spread =
      lanes<32>([](int i) { return is_hyphen_at(i) ? 32 : digit_at_offset(i); });

  const __m256i groups = _mm256_cvtepu32_epi64(x86::load16(id));
  const __m256i digits = _mm256_permutexvar_epi8(
      _mm256_multishift_epi64_epi8(vector(nibble_bits), groups), vector(symbols));
  _mm_storeu_si32(text + 32, _mm256_castsi256_si128(_mm256_alignr_epi32(digits, digits, 7)));
  x86::store32(text, _mm256_permutex2var_epi8(digits, vector(spread), vector(hyphens)));
}

//   groups   in each 64 bits, the bytes that hold eight digits, as a little-endian number
//   values   each digit's five bits, at the bottom of its own byte
[[IDMILL_AVX512]] void format_ulid(const std::uint8_t* id, char* text) noexcept {
  constexpr auto lowest_rank = [](int lane) {
    return ulid_digit_bit(ulid_digit_in_lane(lane | 7)) / 8;
  };
  static constexpr auto gather =
      lanes<32>([=](int i) { return byte_of_rank(lowest_rank(i) + i % 8); });
  static constexpr auto digit_bits =
      lanes<32>([=](int i) { return ulid_digit_bit(ulid_digit_in_lane(i)) - 8 * lowest_rank(i); });
  static constexpr auto symbols = repeated<32>(crockford_digits);

  const __m256i groups = _mm256_shuffle_epi8(x86::load16_twice(id), vector(gather));
  const __m256i values = _mm256_multishift_epi64_epi8(vector(digit_bits), groups);
  x86::store_halves(text, text + ulid_second_half,
                    _mm256_permutexvar_epi8(values, vector(symbols)));
}

// A table of values is indexed by a character's low bits, and holds value ^ character. XOR with the
// real character gives the value back, unless its high bits differ: then they show as a fault.
constexpr int hyphen_value = 0x10;
constexpr int fault_value = 0x20;

constexpr auto hex_table = lanes<64>([](int index) {
  for (const int c : {index, index + 64}) {
    const int value = c == '-' ? hyphen_value : hex_value(static_cast<char>(c));
    if (value >= 0) {
      return value ^ c;
    }
  }
  return fault_value ^ index;
});

constexpr auto crockford_table = lanes<128>([](int c) {
  const int value = crockford_value(static_cast<char>(c));
  return (value < 0 ? fault_value : value) ^ c;
});

/// A value for each of a UUID's 36 characters. Each is below 16 if it is right for its place.
[[IDMILL_AVX512]] __m512i uuid_values(const char* text) noexcept {
  static constexpr auto hyphens =
      lanes<64>([](int i) { return is_hyphen_at(i) ? hyphen_value : 0; });
  const __m512i chars = load_exactly<uuid_text_size>(text);
  return _mm512_permutexvar_epi8(chars, vector(hex_table)) ^ chars ^ vector(hyphens);
}

// The parsers take two records. The second may be the first again, and then only one id is stored.

template <int count>
[[IDMILL_AVX512]] void store_ids(std::uint8_t* ids, __m512i bytes) noexcept {
  std::memcpy(ids, &bytes, count * id_size);
}

//   values   [0…7 - 8…11 - 12…15 - 16…19 - 20…31] of each record
//   nibbles  [0 … 31 of the first] [0 … 31 of the second]
//   words    one byte in each
template <int count>
[[IDMILL_AVX512]] bool parse_uuids(const char* first, const char* second,
                                   std::uint8_t* ids) noexcept {
  static constexpr auto forbidden = lanes<64>([](int i) { return i < 36 ? 0xf0 : 0; });
  static constexpr auto digits =
      lanes<64>([](int i) { return offset_of_digit(i % 32) + i / 32 * 64; });
  static constexpr auto low_bytes = lanes<64>([](int i) { return 2 * i; });

  const __m512i a = uuid_values(first);
  const __m512i b = count == 1 ? a : uuid_values(second);
  if (_mm512_test_epi8_mask(a | b, vector(forbidden)) != 0) [[unlikely]] {
    return false;
  }
  const __m512i nibbles = _mm512_permutex2var_epi8(a, vector(digits), b);
  const __m512i words = _mm512_maddubs_epi16(nibbles, _mm512_set1_epi16(x86::join_nibbles));
  store_ids<count>(ids, _mm512_permutexvar_epi8(vector(low_bytes), words));
  return true;
}

// Digits are grouped as x86.hpp shows, then joined: 5 bits a byte, 10 a word, 20, and 40 a group.
template <int count>
[[IDMILL_AVX512]] bool parse_ulids(const char* first, const char* second,
                                   std::uint8_t* ids) noexcept {
  static constexpr auto group =
      lanes<64>([](int i) { return x86::grouped_digit(i % 32) + i / 32 * 64; });
  static constexpr auto forbidden =
      lanes<64>([](int i) { return ulid_forbidden_bits(x86::grouped_digit(i % 32)); });
  static constexpr auto gather =
      lanes<64>([](int i) { return x86::grouped_byte(i % 16) + i / 16 * 32; });

  const __m512i a = load_exactly<ulid_text_size>(first);
  const __m512i b = count == 1 ? a : load_exactly<ulid_text_size>(second);
  const __m512i chars = _mm512_permutex2var_epi8(a, vector(group), b);
  const __m512i values = look_up_128(crockford_table.data(), chars) ^ chars;
  if (_mm512_test_epi8_mask(values, vector(forbidden)) != 0) [[unlikely]] {
    return false;
  }
  const __m512i tens = _mm512_maddubs_epi16(values, _mm512_set1_epi16(x86::join_5_bits));
  const __m512i twenties = _mm512_madd_epi16(tens, _mm512_set1_epi32(x86::join_10_bits));
  const __m512i groups = _mm512_slli_epi64(twenties, 20) | _mm512_srli_epi64(twenties, 32);
  store_ids<count>(ids, _mm512_permutexvar_epi8(vector(gather), groups));
  return true;
}

using ParseTwo = bool (*)(const char* first, const char* second, std::uint8_t* ids) noexcept;

template <ParseTwo parse>
[[IDMILL_AVX512, gnu::flatten]] bool parse_one(const char* text, std::uint8_t* id) noexcept {
  return parse(text, text, id);
}

template <ParseTwo parse_single, ParseTwo parse_pair>
[[IDMILL_AVX512, gnu::flatten]] std::size_t parse_all(const char* text, std::size_t stride,
                                                      std::uint8_t* ids,
                                                      std::size_t count) noexcept {
  std::size_t done = 0;
  while (done + 1 < count &&
         parse_pair(text + done * stride, text + (done + 1) * stride, ids + done * id_size)) {
    done += 2;
  }
  // An odd record is left, or the first of a bad pair may be good.
  return parse_each<parse_one<parse_single>>(text, stride, ids, count, done);
}

template <IdRoutines::Format format>
[[IDMILL_AVX512, gnu::flatten]] void format_all(const std::uint8_t* ids, std::size_t count,
                                                char* text, std::size_t stride) noexcept {
  format_each<format>(ids, count, text, stride);
}

/// Encodes up to 64 bytes.
[[IDMILL_AVX512]] inline std::size_t encode_block(const SymbolTable& table,
                                                  const std::uint8_t* random, std::size_t count,
                                                  char* out) noexcept {
  const __mmask64 present = _bzhi_u64(~__mmask64{0}, static_cast<unsigned>(count));
  const __m512i bytes = _mm512_maskz_loadu_epi8(present, random);
  const char* symbols = table.symbols.data();
  if (table.repeats_every(64)) {
    _mm512_mask_storeu_epi8(out, present,
                            _mm512_permutexvar_epi8(bytes, _mm512_loadu_si512(symbols)));
    return count;
  }
  const __m512i all = _mm512_mask_blend_epi8(
      _mm512_movepi8_mask(bytes), look_up_128(symbols, bytes), look_up_128(symbols + 128, bytes));
  const __mmask64 kept = _mm512_mask_cmple_epu8_mask(
      present, bytes, _mm512_set1_epi8(static_cast<char>(table.limit - 1)));
  // Compressing straight to memory takes hundreds of cycles on Zen 4.
  _mm512_mask_storeu_epi8(out, present, _mm512_maskz_compress_epi8(kept, all));
  return static_cast<std::size_t>(_mm_popcnt_u64(kept));
}

[[IDMILL_AVX512]] std::size_t encode_symbols(const SymbolTable& table, const std::uint8_t* random,
                                             std::size_t count, char* out) noexcept {
  std::size_t written = 0;
  for (; count > 64; count -= 64, random += 64) {
    written += encode_block(table, random, 64, out + written);
  }
  return written + encode_block(table, random, count, out + written);
}

}  // namespace

constinit const Kernel kernel{
    {format_uuid, format_ulid, parse_one<parse_uuids<1>>, parse_one<parse_ulids<1>>},
    format_all<format_uuid>,
    format_all<format_ulid>,
    parse_all<parse_uuids<1>, parse_uuids<2>>,
    parse_all<parse_ulids<1>, parse_ulids<2>>,
    encode_symbols,
    x86::has_avx512_vbmi2,
    "avx512",
};

}  // namespace idmill::detail::avx512

#pragma GCC diagnostic pop

#endif
