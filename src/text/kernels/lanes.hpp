#pragma once

// Vector constants, computed from the formats so that no kernel lists them number by number.

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>

#include "idmill/detail/scalar_text.hpp"

namespace idmill::detail {

/// The array whose element i is `rule(i)`, modulo the element's size.
template <std::size_t count, class Lane = std::uint8_t, class Rule>
consteval std::array<Lane, count> lanes(Rule rule) {
  std::array<Lane, count> result{};
  for (std::size_t i = 0; i < count; ++i) {
    result[i] = static_cast<Lane>(rule(static_cast<int>(i)));
  }
  return result;
}

/// As a shuffle's index, this gives zero on every instruction set.
inline constexpr int no_lane = 0x80;

constexpr bool is_hyphen_at(int offset) noexcept {
  return is_hyphen_position(static_cast<std::size_t>(offset));
}

/// Where a UUID's hex digit stands in its text.
constexpr int offset_of_digit(int digit) noexcept {
  return digit + std::clamp(digit / 4 - 1, 0, 4);
}

/// Which hex digit stands at an offset of a UUID's text that is not a hyphen's.
constexpr int digit_at_offset(int offset) noexcept {
  return offset - std::clamp((offset - 3) / 5, 0, 4);
}

/// The lowest of a ULID digit's five bits, where bit 0 is the id's least significant.
constexpr int ulid_digit_bit(int digit) noexcept { return 125 - 5 * digit; }

/// The index of the id's byte of this significance (0 is the least), or `no_lane` above them all.
constexpr int byte_of_rank(int rank) noexcept { return rank < 16 ? 15 - rank : no_lane; }

/// Two overlapping vectors of 16 cover a ULID's text exactly: digits 0 to 15, and 10 to 25.
inline constexpr int ulid_second_half = 10;

constexpr int ulid_digit_in_lane(int lane) noexcept {
  return lane < 16 ? lane : lane - 16 + ulid_second_half;
}

/// The bits that no digit's value may have. The first digit has room for only three.
constexpr int ulid_forbidden_bits(int digit) noexcept { return digit == 0 ? 0xf8 : 0xe0; }

template <std::size_t count>
consteval std::array<std::uint8_t, count> repeated(std::string_view digits) {
  return lanes<count>([=](int i) { return digits[static_cast<std::size_t>(i) % digits.size()]; });
}

}  // namespace idmill::detail
