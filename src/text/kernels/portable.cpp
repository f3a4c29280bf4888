// For any CPU and for WebAssembly: table look-ups in standard C++. UUIDs use SSE2 on x86-64, where
// every CPU has it.

#include <array>
#include <cstring>

#include "idmill/detail/scalar_text.hpp"
#include "text/kernels/kernel.hpp"
#include "text/kernels/scalar.hpp"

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

void format_ulid(const std::uint8_t* id, char* text) noexcept {
  Bytes bytes;
  std::memcpy(bytes.data(), id, id_size);
  Words words = words_of(bytes);
#pragma GCC unroll 13
  for (std::size_t end = ulid_text_size; end > 0; end -= 2) {
    std::memcpy(text + end - 2, crockford_pairs[words.low & 0x3ffU].data(), 2);
    words = {words.high >> 10, (words.low >> 10) | (words.high << 54)};
  }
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

void store(std::int64_t high, std::int64_t low, std::uint8_t* id) noexcept {
  const Bytes bytes = bytes_of({static_cast<std::uint64_t>(high), static_cast<std::uint64_t>(low)});
  std::memcpy(id, bytes.data(), id_size);
}

bool parse_ulid(const char* text, std::uint8_t* id) noexcept {
  const std::int64_t time = number_at<5, 10>(text, crockford_values);
  const std::int64_t upper = number_at<5, 8>(text + 10, crockford_values);
  const std::int64_t lower = number_at<5, 8>(text + 18, crockford_values);
  if ((time | upper | lower) < 0 || (time >> 48) != 0) {
    return false;
  }
  store((time << 16) | (upper >> 24), (upper << 40) | lower, id);
  return true;
}

#ifdef IDMILL_INLINE_SSE

using sse::format_uuid;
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

#endif

}  // namespace

constinit const Kernel kernel =
    kernel_of<format_uuid, format_ulid, parse_uuid, parse_ulid>(encode_each, "portable");

}  // namespace idmill::detail::portable
