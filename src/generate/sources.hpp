#pragma once

// A generator's clock and entropy, and what it does when the clock misbehaves.

#include <chrono>
#include <cstdint>
#include <limits>
#include <span>
#include <utility>

#include "idmill/generators.hpp"
#include "platform/platform.hpp"

namespace idmill::detail {

/// The times that a kind of id can hold, both ends included.
struct TimeLimits {
  PreciseTime first;
  PreciseTime last;

  constexpr bool contains(PreciseTime time) const noexcept { return time >= first && time <= last; }
};

constexpr TimeLimits unix_limits(int bits) noexcept {
  const Timestamp end{std::chrono::milliseconds{std::int64_t{1} << bits}};
  return {PreciseTime{}, end - PreciseTime::duration{1}};
}

inline constexpr TimeLimits unix_48_bit_limits = unix_limits(48);

constexpr std::int64_t unix_ms_of(PreciseTime time) noexcept {
  return std::chrono::floor<std::chrono::milliseconds>(time).time_since_epoch().count();
}

constexpr PreciseTime start_of_ms(std::int64_t unix_ms) noexcept {
  return Timestamp{std::chrono::milliseconds{unix_ms}};
}

inline constexpr std::int64_t before_any_time = std::numeric_limits<std::int64_t>::min();

class Sources {
 public:
  explicit Sources(Entropy entropy = {}, Clock clock = {}, ClockStep step = ClockStep::keep_order)
      : entropy_(std::move(entropy)), clock_(std::move(clock)), step_(step) {}

  Errc random(std::span<std::uint8_t> bytes) {
    const bool good = entropy_ ? entropy_(bytes) : system_entropy(bytes);
    return good ? Errc::ok : Errc::entropy_failure;
  }

  Errc now(const TimeLimits& limits, PreciseTime& time);

  /// A time in a later millisecond than `unix_ms`. It waits for the clock, and borrows the next
  /// millisecond only from one that is behind or seems to have stopped.
  Errc time_after(std::int64_t unix_ms, const TimeLimits& limits, PreciseTime& time);

 private:
  Entropy entropy_;
  Clock clock_;
  ClockStep step_;
  std::int64_t latest_reading_ = before_any_time;
};

/// Ids as the bytes that they consist of.
template <class Id>
std::span<std::uint8_t> storage_of(std::span<Id> ids) noexcept {
  static_assert(sizeof(Id) == sizeof(Bytes));
  return {reinterpret_cast<std::uint8_t*>(ids.data()), ids.size_bytes()};
}

}  // namespace idmill::detail
