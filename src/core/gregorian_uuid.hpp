#pragma once

// v1 and v6 hold the same three fields. v6 has the time's bits in order, so it sorts by time.

#include <cstdint>

#include "idmill/uuid.hpp"

namespace idmill::detail {

enum class GregorianVersion : unsigned { v1 = 1, v6 = 6 };

inline constexpr PreciseTime last_gregorian_time =
    gregorian_epoch + PreciseTime::duration{(std::int64_t{1} << 60) - 1};

constexpr bool is_gregorian_time(PreciseTime time) noexcept {
  return time >= gregorian_epoch && time <= last_gregorian_time;
}

/// The time must pass `is_gregorian_time`.
constexpr Uuid gregorian_uuid(GregorianVersion version, PreciseTime time,
                              std::uint64_t sequence_and_node) noexcept {
  const auto ticks = static_cast<std::uint64_t>((time - gregorian_epoch).count());
  const std::uint64_t high = version == GregorianVersion::v1
                                 ? (ticks << 32) | ((ticks >> 16) & 0xffff'0000) | (ticks >> 48)
                                 : ((ticks >> 12) << 16) | (ticks & 0xfff);
  return Uuid(bytes_of(stamp({high, sequence_and_node}, static_cast<unsigned>(version))));
}

}  // namespace idmill::detail
