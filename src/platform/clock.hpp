#pragma once

// The current millisecond, mostly without reading the clock.
//
// A reading tells how many nanoseconds are left of its millisecond. A cycle counter that ticks at
// least once a nanosecond must advance by that many before the millisecond can have changed.

#include <cstdint>

#include "platform/thread_local.hpp"

namespace idmill::detail {

/// Always 0 on a CPU whose counter is not used.
inline std::uint64_t cycle_count() noexcept {
#ifdef __x86_64__
  return __builtin_ia32_rdtsc();
#else
  return 0;
#endif
}

struct MillisecondLease {
  std::uint64_t first_cycle = 0;
  std::uint64_t cycles = 0;
  std::int64_t unix_ms = 0;
};

IDMILL_HOT_THREAD_LOCAL extern constinit thread_local MillisecondLease millisecond_lease;

/// Reads the clock, and returns Unix milliseconds.
std::int64_t renew_millisecond_lease() noexcept;

/// The floor of `system_time`, except that a step of the clock takes up to 1 ms to show.
inline std::int64_t current_unix_ms() noexcept {
  const MillisecondLease& lease = millisecond_lease;
  // Unsigned, so that a counter that went back, as after a suspend, ends the lease too.
  if (lease.cycles != 0 && cycle_count() - lease.first_cycle < lease.cycles) [[likely]] {
    return lease.unix_ms;
  }
  return renew_millisecond_lease();
}

}  // namespace idmill::detail
