#pragma once

#include <array>
#include <bit>
#include <chrono>
#include <compare>
#include <cstddef>
#include <cstdint>

#include "idmill/timestamp.hpp"

namespace idmill {

/// An id's 128 bits in network order.
using Bytes = std::array<std::uint8_t, 16>;

namespace detail {

/// The same bits as two numbers: bytes 0 to 7, and bytes 8 to 15.
struct Words {
  std::uint64_t high = 0;
  std::uint64_t low = 0;

  friend constexpr std::strong_ordering operator<=>(const Words&, const Words&) = default;
};

constexpr std::uint64_t reverse_bytes(std::uint64_t word) noexcept {
#ifdef __GNUC__
  return __builtin_bswap64(word);
#else
  std::uint64_t reversed = 0;
  for (int byte = 0; byte < 8; ++byte, word >>= 8) {
    reversed = (reversed << 8) | (word & 0xff);
  }
  return reversed;
#endif
}

constexpr std::uint64_t big_endian(std::uint64_t word) noexcept {
  return std::endian::native == std::endian::big ? word : reverse_bytes(word);
}

constexpr Words words_of(const Bytes& bytes) noexcept {
  const auto raw = std::bit_cast<Words>(bytes);
  return {big_endian(raw.high), big_endian(raw.low)};
}

constexpr Bytes bytes_of(Words words) noexcept {
  return std::bit_cast<Bytes>(Words{big_endian(words.high), big_endian(words.low)});
}

inline constexpr int version_shift = 12;
inline constexpr std::uint64_t version_mask = std::uint64_t{0xf} << version_shift;
inline constexpr std::uint64_t variant_mask = std::uint64_t{3} << 62;
inline constexpr std::uint64_t rfc_variant = std::uint64_t{2} << 62;
inline constexpr int unix_time_shift = 16;

/// Overwrites the four version bits and the two variant bits.
constexpr Words stamp(Words words, unsigned version) noexcept {
  return {(words.high & ~version_mask) | (std::uint64_t{version} << version_shift),
          (words.low & ~variant_mask) | rfc_variant};
}

/// The first 48 bits, which a v7 and a ULID share.
constexpr Timestamp unix_time_of(const Bytes& bytes) noexcept {
  const auto milliseconds = static_cast<std::int64_t>(words_of(bytes).high >> unix_time_shift);
  return Timestamp{std::chrono::milliseconds{milliseconds}};
}

/// Mixes every bit into the low ones, because ids made in a row differ in only a few.
constexpr std::size_t hash_of(const Bytes& bytes) noexcept {
  constexpr std::uint64_t golden_ratio = 0x9e37'79b9'7f4a'7c15;
  const Words words = words_of(bytes);
  const auto fold = [](std::uint64_t word) { return word ^ (word >> 32); };
  return static_cast<std::size_t>(
      fold(fold((fold(words.high * golden_ratio) ^ words.low) * golden_ratio) * golden_ratio));
}

}  // namespace detail
}  // namespace idmill
