#pragma once

// Values as users type them. Each reader throws a UsageError that names `option`.

#include <chrono>
#include <cstdint>
#include <limits>
#include <string_view>

#include "idmill/timestamp.hpp"

namespace idmill::app {

/// A whole number from `least` to `most`: 1000000, 1_000_000 or 1e6.
std::uint64_t parse_count(std::string_view option, std::string_view text, std::uint64_t least = 0,
                          std::uint64_t most = std::numeric_limits<std::uint64_t>::max());

/// A finite number: 0.5 or 1e-18.
double parse_number(std::string_view option, std::string_view text);

/// ISO 8601 (`T` or a space, UTC unless it has an offset), a date, `now`, or Unix milliseconds,
/// which may be negative. Whether an id can hold the time is the caller's to check.
PreciseTime parse_precise_time(std::string_view option, std::string_view text);
Timestamp parse_time(std::string_view option, std::string_view text);

/// N/UNIT, such as 1000/s or 5e6/day, as a positive number per second.
double parse_rate(std::string_view option, std::string_view text);

/// A positive number and a unit: 500ms, 2s or 1.5h.
std::chrono::duration<double> parse_duration(std::string_view option, std::string_view text);

}  // namespace idmill::app
