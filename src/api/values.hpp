#pragma once

// Values as users type them. A failure quotes the text, and says what was wanted.

#include <chrono>
#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <string_view>

#include "idmill/result.hpp"
#include "idmill/timestamp.hpp"

namespace idmill::api {

inline constexpr std::uint64_t any_count = std::numeric_limits<std::uint64_t>::max();

/// A whole number from `least` to `most`: 1000000, 1_000_000 or 1e6.
Result<std::uint64_t> read_count(std::string_view text, std::uint64_t least = 0,
                                 std::uint64_t most = any_count);

/// A finite number: 0.5 or 1e-18.
Result<double> read_number(std::string_view text);

/// ISO 8601 (`T` or a space, UTC unless it has an offset), a date, `now`, or a Unix time as
/// `parse_unix_time` reads it. Whether an id can hold the time is the caller's to check.
Result<PreciseTime> read_time(std::string_view text);

/// N/UNIT, such as 1000/s or 5e6/day, as a positive number per second.
Result<double> read_rate(std::string_view text);

/// A positive number and a unit: 500ms, 2s or 1.5h.
Result<std::chrono::duration<double>> read_duration(std::string_view text);

/// The same, or zero: 0s, or 0 alone.
Result<std::chrono::duration<double>> read_duration_or_zero(std::string_view text);

inline Timestamp to_timestamp(PreciseTime time) {
  return std::chrono::floor<std::chrono::milliseconds>(time);
}

Timestamp time_now();

}  // namespace idmill::api
