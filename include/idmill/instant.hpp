#pragma once

#include <chrono>
#include <cstdint>
#include <ratio>
#include <type_traits>

#include "idmill/timestamp.hpp"

namespace idmill {

/// Any std::chrono::sys_time, floored to 100 ns. A time too large to convert becomes one that no id
/// can hold, where std::chrono would overflow and might land on a valid one.
class Instant {
 public:
  template <class Rep, class Period>
  constexpr Instant(std::chrono::sys_time<std::chrono::duration<Rep, Period>> time) noexcept
      : time_(PreciseTime::duration(floored<std::ratio_divide<Period, PreciseTime::period>>(
            time.time_since_epoch().count()))) {}

  constexpr PreciseTime time() const noexcept { return time_; }

 private:
  static constexpr std::int64_t unreachable = 9'000'000'000'000'000'000;

  template <class Scale, class Rep>
  static constexpr std::int64_t floored(Rep count) noexcept {
    if constexpr (std::is_floating_point_v<Rep>) {
      const long double steps = static_cast<long double>(count) * Scale::num / Scale::den;
      if (steps > -unreachable && steps < unreachable) {
        const auto whole = static_cast<std::int64_t>(steps);
        return static_cast<long double>(whole) > steps ? whole - 1 : whole;
      }
      return unreachable;
    } else {
      static_assert(Scale::num <= unreachable / Scale::den, "this period cannot be converted");
      using Wide = std::common_type_t<Rep, std::int64_t>;
      const Wide wide = count;
      const auto rest = static_cast<std::int64_t>(wide % Scale::den) * Scale::num;
      const std::int64_t part = rest / Scale::den - (rest % Scale::den < 0 ? 1 : 0);
      const Wide whole = wide / Scale::den;
      if (whole / (unreachable / Scale::num + 1) != 0) {
        return unreachable;
      }
      const std::int64_t steps = static_cast<std::int64_t>(whole) * Scale::num;
      const bool too_far = part > 0 ? steps > unreachable - part : steps < -unreachable - part;
      return too_far ? unreachable : steps + part;
    }
  }

  PreciseTime time_;
};

}  // namespace idmill
