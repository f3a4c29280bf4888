#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "idmill/timestamp.hpp"

namespace idmill::detail {

inline constexpr std::size_t max_iso8601_size = 31;

/// Writes UTC, such as 2022-02-22T19:22:22.000Z, with 0 to 7 decimals, and returns the end. Years
/// past 9999 take the expanded form that JavaScript reads: +010889. The year is at least 0, and
/// `out` has room for `max_iso8601_size` bytes.
char* write_iso8601(PreciseTime time, int decimals, char* out) noexcept;

std::string to_iso8601(PreciseTime time, int decimals = 3);

/// Reads a date, year first, then optionally `T` or a space, HH:MM[:SS[.fraction]], and Z, UTC,
/// GMT or an offset, which a zone's name may follow. Decimals past the seventh are cut.
std::optional<PreciseTime> read_iso8601(std::string_view text) noexcept;

/// Why `read_iso8601` refused a text, and what to write instead.
std::string time_fault(std::string_view text);

}  // namespace idmill::detail
