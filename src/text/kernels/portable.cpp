// For any CPU and for WebAssembly: table look-ups in standard C++. On x86-64 it also uses SSE2,
// which every CPU there has.

#include <array>
#include <bit>
#include <cstring>

#include "idmill/detail/scalar_text.hpp"
#include "text/kernels/kernel.hpp"
#include "text/kernels/scalar.hpp"
#ifdef IDMILL_INLINE_SSE
#include "text/kernels/sse2_ulid.hpp"
#endif

namespace idmill::detail::portable {
namespace {

/// Every two-digit number, in order.
template <std::size_t base>
constexpr auto digit_pairs(std::string_view digits) noexcept {
  std::array<std::array<char, 2>, base * base> pairs{};
  for (std::size_t i = 0; i < pairs.size(); ++i) {
    pairs[i] = {digits[i / base], digits[i % base]};
  }
  return pairs;
}

constexpr auto crockford_pairs = digit_pairs<32>(crockford_digits);

std::uint64_t big_endian_at(const std::uint8_t* bytes) noexcept {
  std::uint64_t word = 0;
  std::memcpy(&word, bytes, sizeof word);
  return big_endian(word);
}

/// Writes the lowest `count` Crockford digits of a number, two at a time.
template <std::size_t count>
void write_digits(std::uint64_t number, char* text) noexcept {
#pragma GCC unroll 5
  for (std::size_t i = 0; i < count; i += 2) {
    std::memcpy(text + i, crockford_pairs[(number >> (5 * (count - 2 - i))) & 0x3ffU].data(), 2);
  }
}

void store(std::int64_t high, std::int64_t low, std::uint8_t* id) noexcept {
  const Bytes bytes = bytes_of({static_cast<std::uint64_t>(high), static_cast<std::uint64_t>(low)});
#ifdef IDMILL_INLINE_SSE
  // A caller that loads the id as one vector would wait long for two separate stores.
  const auto halves = std::bit_cast<std::array<std::int64_t, 2>>(bytes);
  sse::store16(id, _mm_unpacklo_epi64(_mm_cvtsi64_si128(halves[0]), _mm_cvtsi64_si128(halves[1])));
#else
  std::memcpy(id, bytes.data(), id_size);
#endif
}

#ifdef IDMILL_INLINE_SSE

using sse::format_16_digits;
using sse::format_uuid;
using sse::number_of_10_digits;
using sse::parse_16_digits;
using sse::parse_uuid;

#else

/// Where each byte's two digits start in a UUID's text.
constexpr std::array<std::uint8_t, id_size> pair_offsets{0,  2,  4,  6,  9,  11, 14, 16,
                                                         19, 21, 24, 26, 28, 30, 32, 34};

constexpr auto hex_pairs = digit_pairs<16>(hex_digits);

void format_uuid(const std::uint8_t* id, char* text) noexcept {
#pragma GCC unroll 16
  for (std::size_t i = 0; i < id_size; ++i) {
    std::memcpy(text + pair_offsets[i], hex_pairs[id[i]].data(), 2);
  }
  text[8] = text[13] = text[18] = text[23] = '-';
}

/// The number that `count` digits spell. A bad digit is -1, which makes the whole negative.
template <int bits, std::size_t count>
std::int64_t number_at(const char* text, const std::array<std::int8_t, 256>& values) noexcept {
  static_assert(bits * count < 64);
  std::int64_t number = 0;
#pragma GCC unroll 12
  for (std::size_t i = 0; i < count; ++i) {
    number = (number << bits) | values[static_cast<unsigned char>(text[i])];
  }
  return number;
}

bool parse_uuid(const char* text, std::uint8_t* id) noexcept {
  const std::int64_t a = number_at<4, 8>(text, hex_values);
  const std::int64_t b = number_at<4, 4>(text + 9, hex_values);
  const std::int64_t c = number_at<4, 4>(text + 14, hex_values);
  const std::int64_t d = number_at<4, 4>(text + 19, hex_values);
  const std::int64_t e = number_at<4, 12>(text + 24, hex_values);
  if ((a | b | c | d | e) < 0 || text[8] != '-' || text[13] != '-' || text[18] != '-' ||
      text[23] != '-') {
    return false;
  }
  store((a << 32) | (b << 16) | c, (d << 48) | e, id);
  return true;
}

void format_16_digits(const std::uint8_t* bytes, char* text) noexcept {
  write_digits<8>(big_endian_at(bytes) >> 24, text);
  write_digits<8>(big_endian_at(bytes + 2), text + 8);
}

std::int64_t number_of_10_digits(const char* text) noexcept {
  return number_at<5, 10>(text, crockford_values);
}

bool parse_16_digits(const char* text, std::int64_t& upper, std::int64_t& lower) noexcept {
  upper = number_at<5, 8>(text, crockford_values);
  lower = number_at<5, 8>(text + 8, crockford_values);
  return (upper | lower) >= 0;
}

#endif

// A ULID is six bytes of time in ten digits, then ten bytes in 16. With SSE2 the first part keeps
// the integer units busy while the vector units work on the second.

inline void format_ulid(const std::uint8_t* id, char* text) noexcept {
  const std::uint64_t time = big_endian_at(id) >> unix_time_shift;
  format_16_digits(id + 6, text + 10);
  write_digits<10>(time, text);
}

inline bool parse_ulid(const char* text, std::uint8_t* id) noexcept {
  const std::int64_t time = number_of_10_digits(text);
  std::int64_t upper = 0;
  std::int64_t lower = 0;
  // A negative time has bits above the 48th too.
  if (!parse_16_digits(text + 10, upper, lower) || (time >> 48) != 0) [[unlikely]] {
    return false;
  }
  store((time << 16) | (upper >> 24), (upper << 40) | lower, id);
  return true;
}

}  // namespace

constinit const Kernel kernel =
    kernel_of<format_uuid, format_ulid, parse_uuid, parse_ulid>(encode_each, "portable");

}  // namespace idmill::detail::portable
