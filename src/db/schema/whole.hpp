#pragma once

// The numbers of keys, counters and their limits.

#include <cstdint>
#include <limits>

#include "db/connection.hpp"

namespace idmill::db::schema {

/// Holds every signed and unsigned 64-bit integer exactly, which a long double does not on a Mac.
__extension__ using Whole = __int128;

inline constexpr Whole bigint_max = std::numeric_limits<std::int64_t>::max();
/// 10^37. Larger decimals are cut down to it, so that the distance between any two numbers fits.
inline constexpr Whole whole_max = Whole{10'000'000'000'000'000'000U} * 1'000'000'000'000'000'000;

constexpr Whole magnitude(Whole number) { return number < 0 ? -number : number; }

constexpr double ratio(Whole part, Whole total) {
  return static_cast<double>(part) / static_cast<double>(total);
}

/// Drops any fraction. What is no number gives 0.
Whole whole_of(const Value& value);

}  // namespace idmill::db::schema
