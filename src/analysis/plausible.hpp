#pragma once

// The times at which an id may really have been made.

#include <array>
#include <chrono>

#include "idmill/kind.hpp"
#include "idmill/timestamp.hpp"
#include "idmill/ulid.hpp"
#include "idmill/uuid.hpp"

namespace idmill::detail {

struct TimeWindow {
  Timestamp first;
  Timestamp last;

  constexpr bool holds(Timestamp time) const noexcept { return time >= first && time <= last; }
};

constexpr Timestamp start_of_year(int year) noexcept {
  return std::chrono::sys_days(std::chrono::year(year) / 1 / 1);
}

/// Reaches back before v7 and ULID existed, since old rows are given ids with their own dates, and
/// a day ahead, which allows for a clock in the wrong time zone.
constexpr TimeWindow plausible_times(Timestamp now) noexcept {
  return {start_of_year(2000), now + std::chrono::days(1)};
}

/// What the version and variant bits claim, and no more.
constexpr Kind marked_kind(const Uuid& id) noexcept {
  using enum Kind;
  constexpr std::array by_version{unknown, v1, unknown, v3, v4, v5, v6, v7, v8};
  if (id.variant() == Variant::rfc && id.version() <= 8) {
    return by_version[static_cast<std::size_t>(id.version())];
  }
  if (id == Uuid::nil()) {
    return nil;
  }
  return id == Uuid::max() ? max : unknown;
}

}  // namespace idmill::detail
