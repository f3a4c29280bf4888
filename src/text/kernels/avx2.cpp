// One id in 256 bits. Byte shuffles work within each half of 16 bytes.

#ifdef __x86_64__

#include <algorithm>
#include <bit>

#include "idmill/detail/avx2_text.hpp"
#include "text/kernels/kernel.hpp"
#include "text/kernels/scalar.hpp"
#include "text/kernels/x86.hpp"

namespace idmill::detail::avx2 {
namespace {

using x86::load16_twice;
using x86::load32;

template <class Lane, std::size_t count>
[[IDMILL_AVX2]] __m256i vector(const std::array<Lane, count>& constant) noexcept {
  static_assert(sizeof constant == sizeof(__m256i));
  return load32(constant.data());
}

/// One load. g++ 12 builds a constant of equal integers in three steps, but loads one of floats.
template <std::uint32_t value>
[[IDMILL_AVX2]] __m256i splat32() noexcept {
  __m256 floats = _mm256_set1_ps(std::bit_cast<float>(value));
  asm("" : "+x"(floats));
  return _mm256_castps_si256(floats);
}

template <std::uint16_t value>
[[IDMILL_AVX2]] __m256i splat16() noexcept {
  return splat32<value * 0x0001'0001U>();
}

template <std::uint8_t value>
[[IDMILL_AVX2]] __m256i splat() noexcept {
  return splat16<value * 0x0101U>();
}

/// Takes `set` where the byte in `selector` has this bit, and `clear` elsewhere.
template <int bit>
[[IDMILL_AVX2]] __m256i select(__m256i selector, __m256i clear, __m256i set) noexcept {
  return _mm256_blendv_epi8(clear, set, _mm256_slli_epi16(selector, 7 - bit));
}

/// table[index % 32], for indexes below 128.
template <class Byte>
[[IDMILL_AVX2]] __m256i look_up_32(const Byte* table, __m256i index) noexcept {
  return select<4>(index, _mm256_shuffle_epi8(load16_twice(table), index),
                   _mm256_shuffle_epi8(load16_twice(table + 16), index));
}

constexpr auto hex_symbols = repeated<32>(hex_digits);
constexpr auto crockford_symbols = repeated<32>(crockford_digits);
constexpr auto hyphens = lanes<32>([](int i) { return is_hyphen_at(i) ? '-' : 0; });

//   head    text [0 … 15]  [16 … 31]
//   tail    text [4 … 19]  [20 … 35]
//   digits       [0 … 15]  [16 … 31]    each from head if it is in the same half, or else from tail
[[IDMILL_AVX2]] bool parse_uuid(const char* text, std::uint8_t* id) noexcept {
  constexpr auto in_head = [](int digit) { return offset_of_digit(digit) / 16 == digit / 16; };
  static constexpr auto from_head =
      lanes<32>([=](int i) { return in_head(i) ? offset_of_digit(i) % 16 : no_lane; });
  static constexpr auto from_tail =
      lanes<32>([=](int i) { return in_head(i) ? no_lane : (offset_of_digit(i) - 4) % 16; });
  static constexpr auto hyphen_lanes = lanes<32>([](int i) { return is_hyphen_at(i) ? 0xff : 0; });

  const __m256i head = load32(text);
  const __m256i chars = _mm256_shuffle_epi8(head, vector(from_head)) |
                        _mm256_shuffle_epi8(load32(text + 4), vector(from_tail));
  const __m256i lower = chars | splat<0x20>();
  const __m256i values = _mm256_min_epu8(_mm256_sub_epi8(chars, splat<'0'>()),
                                         _mm256_sub_epi8(lower, splat<'a' - 10>()));
  // Only a hex digit's value is written as that digit again.
  const __m256i faults = (_mm256_shuffle_epi8(vector(hex_symbols), values) ^ lower) |
                         ((head ^ vector(hyphens)) & vector(hyphen_lanes));
  if (_mm256_testz_si256(faults, faults) == 0) [[unlikely]] {
    return false;
  }
  const __m256i words = _mm256_maddubs_epi16(values, splat16<x86::join_nibbles>());
  x86::store16(id,
               _mm_packus_epi16(_mm256_castsi256_si128(words), _mm256_extracti128_si256(words, 1)));
  return true;
}

// Each 16-bit word makes two digits, a and b:
//   shuffled  the two bytes that hold them    ..aaaaab bbbb....
//   aligned   by a multiplication             aaaaabbb bb......
//   values    little-endian                   000bbbbb 000aaaaa
[[IDMILL_AVX2]] void format_ulid(const std::uint8_t* id, char* text) noexcept {
  constexpr auto low_bit = [](int word) {
    return ulid_digit_bit(ulid_digit_in_lane(2 * word + 1));
  };
  static constexpr auto gather =
      lanes<32>([=](int i) { return byte_of_rank(low_bit(i / 2) / 8 + i % 2); });
  static constexpr auto align =
      lanes<16, std::uint16_t>([=](int word) { return 1 << (6 - low_bit(word) % 8); });

  const __m256i aligned =
      _mm256_mullo_epi16(_mm256_shuffle_epi8(load16_twice(id), vector(gather)), vector(align));
  const __m256i values =
      _mm256_srli_epi16(aligned, 11) | (_mm256_slli_epi16(aligned, 2) & splat16<0x1f00>());
  x86::store_halves(text, text + ulid_second_half, look_up_32(crockford_symbols.data(), values));
}

/// Each Crockford digit's value, and 0xff for any other byte from '0' to the end of ASCII.
[[IDMILL_AVX2]] __m256i crockford_values_of(__m256i chars) noexcept {
  const __m256i as_digit = _mm256_shuffle_epi8(load16_twice(&crockford_values['0']), chars);
  const __m256i as_letter = look_up_32(&crockford_values['@'], chars);
  return _mm256_blendv_epi8(as_digit, as_letter, _mm256_add_epi8(chars, chars));
}

/// 0xff for the other bytes. The comparison is signed, so it catches those above ASCII too.
[[IDMILL_AVX2]] __m256i outside_tables(__m256i chars) noexcept {
  return _mm256_cmpgt_epi8(splat<'0'>(), chars);
}

// Digits are grouped as x86.hpp shows, then joined: 5 bits a byte, 10 a word, 20, and 40 a group.
[[IDMILL_AVX2]] bool parse_ulid(const char* text, std::uint8_t* id) noexcept {
  static constexpr auto group = lanes<32>([](int i) { return i < 16 ? x86::grouped_digit(i) : i; });
  static constexpr auto forbidden =
      lanes<32>([](int i) { return ulid_forbidden_bits(x86::grouped_digit(i)); });
  static constexpr auto gather = lanes<32>([](int i) {
    return x86::grouped_byte(i % 16) / 16 == i / 16 ? x86::grouped_byte(i % 16) % 16 : no_lane;
  });

  const __m256i chars =
      _mm256_shuffle_epi8(x86::load_halves(text, text + ulid_second_half), vector(group));
  const __m256i values = crockford_values_of(chars) | outside_tables(chars);
  if (_mm256_testz_si256(values, vector(forbidden)) == 0) [[unlikely]] {
    return false;
  }
  const __m256i tens = _mm256_maddubs_epi16(values, splat16<x86::join_5_bits>());
  const __m256i twenties = _mm256_madd_epi16(tens, splat32<x86::join_10_bits>());
  const __m256i groups = _mm256_slli_epi64(twenties, 20) | _mm256_srli_epi64(twenties, 32);
  const __m256i bytes = _mm256_shuffle_epi8(groups, vector(gather));
  x86::store16(id, _mm256_castsi256_si128(bytes) | _mm256_extracti128_si256(bytes, 1));
  return true;
}

// Two ULIDs at once, one in each half. Every four digits are joined in a 32-bit word, and shifted
// so that its bytes line up with the id's. Neighbours share a byte, so the even words and the odd
// ones are gathered apart.
//            head                         tail
//   word     0      1      2      3       4       5       6       7
//   digits   0…3    4…7    8 9    unused  10…13   14…17   18…21   22…25
//   shift    6      2      0              4       0       4       0
//   bytes    0…2    2…4    4 5            6…8     8…10    11…13   13…15

/// The lane of an id's byte among the even words or the odd ones.
constexpr int lane_among_words(int byte, int parity) noexcept {
  constexpr std::array last_bytes{2, 4, 5, -1, 8, 10, 13, 15};
  for (int word = parity; word < 8; word += 2) {
    const int place = last_bytes[static_cast<std::size_t>(word)] - byte;
    if (place >= 0 && place < 3) {
      return word / 2 * 4 + place;
    }
  }
  return no_lane;
}

template <int parity>
[[IDMILL_AVX2]] __m256i bytes_of_words(__m256i head, __m256i tail) noexcept {
  static constexpr auto gather = lanes<32>([](int i) { return lane_among_words(i % 16, parity); });
  constexpr int chosen = _MM_SHUFFLE(parity + 2, parity, parity + 2, parity);
  const __m256 words =
      _mm256_shuffle_ps(_mm256_castsi256_ps(head), _mm256_castsi256_ps(tail), chosen);
  return _mm256_shuffle_epi8(_mm256_castps_si256(words), vector(gather));
}

/// Writes both ids, or neither.
[[IDMILL_AVX2]] bool parse_two_ulids(const char* first, const char* second,
                                     std::uint8_t* ids) noexcept {
  // A 16-bit multiplier cannot shift digits 0 and 1 far enough, so they start two bits higher.
  static constexpr auto head_pairs = lanes<16, std::uint16_t>(
      [](int pair) { return x86::join_5_bits << (pair % 8 == 0 ? 2 : 0); });
  static constexpr auto head_words = lanes<16, std::uint16_t>([](int pair) {
    return std::array{
        1 << 14, 1 << 6, 1 << 12, 1 << 2, 1, 0, 0, 0}[static_cast<std::size_t>(pair % 8)];
  });
  static constexpr auto tail_words = lanes<16, std::uint16_t>([](int pair) {
    return std::array{1 << 14, 1 << 4, 1 << 10, 1}[static_cast<std::size_t>(pair % 4)];
  });
  // A first digit above 7 reaches the top bit, which marks a fault.
  static constexpr auto overflow = lanes<32>([](int i) { return i % 16 == 0 ? 0x80 - 8 : 0; });

  const __m256i head_chars = x86::load_halves(first, second);
  const __m256i tail_chars = x86::load_halves(first + ulid_second_half, second + ulid_second_half);
  const __m256i head_values = crockford_values_of(head_chars);
  const __m256i tail_values = crockford_values_of(tail_chars);
  const __m256i faults = _mm256_adds_epu8(head_values, vector(overflow)) | tail_values |
                         outside_tables(_mm256_min_epi8(head_chars, tail_chars));
  if (_mm256_movemask_epi8(faults) != 0) [[unlikely]] {
    return false;
  }
  const __m256i head =
      _mm256_madd_epi16(_mm256_maddubs_epi16(vector(head_pairs), head_values), vector(head_words));
  const __m256i tail = _mm256_madd_epi16(
      _mm256_maddubs_epi16(tail_values, splat16<x86::join_5_bits>()), vector(tail_words));
  x86::store32(ids, bytes_of_words<0>(head, tail) | bytes_of_words<1>(head, tail));
  return true;
}

[[IDMILL_AVX2, gnu::flatten]] std::size_t parse_ulids(const char* text, std::size_t stride,
                                                      std::uint8_t* ids,
                                                      std::size_t count) noexcept {
  std::size_t done = 0;
  while (done + 2 <= count &&
         parse_two_ulids(text + done * stride, text + (done + 1) * stride, ids + done * id_size)) {
    done += 2;
  }
  // This takes an odd last record, or finds which of the two was bad.
  return parse_each<parse_ulid>(text, stride, ids, count, done);
}

[[IDMILL_AVX2]] std::size_t encode_symbols(const SymbolTable& table, const std::uint8_t* random,
                                           std::size_t count, char* out) noexcept {
  // AVX2 cannot close the gaps that dropped bytes leave, nor look up many symbols cheaply.
  if (count < 16 || !table.repeats_every(64)) {
    return encode_each(table, random, count, out);
  }
  const char* symbols = table.symbols.data();
  for (std::size_t done = 0; done < count; done += 32) {
    // The last halves step back to end with the buffer, and write some symbols again.
    const std::size_t low = std::min(done, count - 16);
    const std::size_t high = std::min(done + 16, count - 16);
    const __m256i index = x86::load_halves(random + low, random + high) & splat<63>();
    x86::store_halves(
        out + low, out + high,
        select<5>(index, look_up_32(symbols, index), look_up_32(symbols + 32, index)));
  }
  return count;
}

template <IdRoutines::Format format>
[[IDMILL_AVX2, gnu::flatten]] void format_all(const std::uint8_t* ids, std::size_t count,
                                              char* text, std::size_t stride) noexcept {
  format_each<format>(ids, count, text, stride);
}

[[IDMILL_AVX2, gnu::flatten]] std::size_t parse_uuids(const char* text, std::size_t stride,
                                                      std::uint8_t* ids,
                                                      std::size_t count) noexcept {
  return parse_each<parse_uuid>(text, stride, ids, count);
}

}  // namespace

constinit const Kernel kernel{
    {format_uuid, format_ulid, parse_uuid, parse_ulid},
    format_all<format_uuid>,
    format_all<format_ulid>,
    parse_uuids,
    parse_ulids,
    encode_symbols,
    x86::has_avx2,
    "avx2",
};

}  // namespace idmill::detail::avx2

#endif
