#include "platform/clock.hpp"

#include <algorithm>
#include <atomic>
#include <chrono>

#include "platform/platform.hpp"

#ifdef __x86_64__
#include "core/cpuid.hpp"
#endif

namespace idmill::detail {

IDMILL_HOT_THREAD_LOCAL constinit thread_local MillisecondLease millisecond_lease;

namespace {

/// Whether the counter keeps its rate in every power state.
bool cycle_counter_is_invariant() noexcept {
#ifdef __x86_64__
  constexpr unsigned power_management_leaf = 0x8000'0007;
  constexpr unsigned invariant_bit = 1U << 8;
  return (cpuid(power_management_leaf).edx & invariant_bit) != 0;
#else
  return false;
#endif
}

/// An interruption can only make the counter seem slower, so one good trial is proof.
bool cycle_counter_reaches_1_ghz() noexcept {
  constexpr int trials = 5;
  constexpr std::uint32_t cycles = 20'000;
  for (int trial = 0; trial < trials; ++trial) {
    const auto start = std::chrono::steady_clock::now();
    for (const std::uint64_t first = cycle_count(); cycle_count() - first < cycles;) {
    }
    const std::chrono::nanoseconds elapsed = std::chrono::steady_clock::now() - start;
    if (elapsed.count() > 0 && elapsed.count() <= cycles) {
      return true;
    }
  }
  return false;
}

bool may_lease() noexcept {
  enum class Verdict { open, yes, no };
  // Not a guarded static, whose guard a fork could leave held.
  static constinit std::atomic<Verdict> verdict{Verdict::open};
  // A program that makes a few ids should not pay for the trial.
  static constinit std::atomic<int> readings{0};
  constexpr int readings_before_trial = 256;

  if (verdict == Verdict::open && ++readings > readings_before_trial) {
    const bool fit = cycle_counter_is_invariant() && cycle_counter_reaches_1_ghz();
    verdict = fit ? Verdict::yes : Verdict::no;
  }
  return verdict == Verdict::yes;
}

}  // namespace

std::int64_t renew_millisecond_lease() noexcept {
  using std::chrono::milliseconds;
  const bool leases = may_lease();
  const std::uint64_t first_cycle = leases ? cycle_count() : 0;
  const PreciseTime now = system_time();
  const Timestamp millisecond = std::chrono::floor<milliseconds>(now);
  const std::chrono::nanoseconds left = milliseconds{1} - (now - millisecond);
  // An eighth covers the fastest slew that the kernel allows, and 500 ns the reading's rounding and
  // instructions that run out of order.
  const std::int64_t cycles = std::max<std::int64_t>(left.count() - left.count() / 8 - 500, 0);
  millisecond_lease = {first_cycle, leases ? static_cast<std::uint64_t>(cycles) : 0,
                       millisecond.time_since_epoch().count()};
  return millisecond_lease.unix_ms;
}

}  // namespace idmill::detail
