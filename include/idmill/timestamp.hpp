#pragma once

#include <chrono>
#include <cstdint>
#include <ratio>

namespace idmill {

/// The time in a v7 or a ULID. They hold 1970-01-01 up to `max_timestamp`, in the year 10889.
using Timestamp = std::chrono::sys_time<std::chrono::milliseconds>;

inline constexpr Timestamp max_timestamp{std::chrono::milliseconds{(std::int64_t{1} << 48) - 1}};

/// The time in a v1 or v6, in steps of 100 ns from 1970. They hold the years 1582 to 5236.
using PreciseTime =
    std::chrono::sys_time<std::chrono::duration<std::int64_t, std::ratio<1, 10'000'000>>>;

namespace detail {

inline constexpr PreciseTime gregorian_epoch{PreciseTime::duration{-122'192'928'000'000'000}};

constexpr bool fits_48_bits(Timestamp time) noexcept {
  return time >= Timestamp{} && time <= max_timestamp;
}

}  // namespace detail
}  // namespace idmill
