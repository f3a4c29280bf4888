#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "idmill/detail/bits.hpp"

namespace idmill::detail {

/// For each byte of the result, its position in the id's text order.
using ByteOrder = std::array<std::uint8_t, 16>;

inline constexpr ByteOrder rfc_byte_order{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
inline constexpr ByteOrder dotnet_byte_order{3, 2, 1, 0, 5, 4, 7, 6, 8, 9, 10, 11, 12, 13, 14, 15};
inline constexpr ByteOrder swap_byte_order{6, 7, 4, 5, 0, 1, 2, 3, 8, 9, 10, 11, 12, 13, 14, 15};
inline constexpr ByteOrder java_byte_order{7, 6, 5, 4, 3, 2, 1, 0, 15, 14, 13, 12, 11, 10, 9, 8};
inline constexpr ByteOrder sqlguid_byte_order{10, 11, 12, 13, 14, 15, 8, 9, 7, 6, 5, 4, 3, 2, 1, 0};
inline constexpr ByteOrder mariadb_byte_order{10, 11, 12, 13, 14, 15, 8, 9, 6, 7, 4, 5, 0, 1, 2, 3};

constexpr Bytes permute(const Bytes& bytes, const ByteOrder& order) noexcept {
  Bytes result{};
#pragma GCC unroll 16
  for (std::size_t i = 0; i < result.size(); ++i) {
    result[i] = bytes[order[i]];
  }
  return result;
}

constexpr Bytes unpermute(const Bytes& bytes, const ByteOrder& order) noexcept {
  Bytes result{};
#pragma GCC unroll 16
  for (std::size_t i = 0; i < result.size(); ++i) {
    result[order[i]] = bytes[i];
  }
  return result;
}

}  // namespace idmill::detail
