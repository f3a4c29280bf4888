#include "generate/sources.hpp"

#include <random>

namespace idmill {
namespace detail {

Errc Sources::now(const TimeLimits& limits, PreciseTime& time) {
  time = clock_ ? clock_().time() : system_time();
  if (!limits.contains(time)) {
    return Errc::time_out_of_range;
  }
  if (step_ == ClockStep::fail) {
    if (unix_ms_of(time) < latest_reading_) {
      return Errc::clock_moved_back;
    }
    latest_reading_ = unix_ms_of(time);
  }
  return Errc::ok;
}

Errc Sources::time_after(std::int64_t unix_ms, const TimeLimits& limits, PreciseTime& time) {
  // Even at 10 ns each, these readings outlast a millisecond.
  constexpr int most_readings = 1 << 17;
  for (int reading = 0; reading < most_readings; ++reading) {
    const Errc code = now(limits, time);
    if (code != Errc::ok || unix_ms_of(time) > unix_ms) {
      return code;
    }
    if (unix_ms_of(time) < unix_ms) {
      break;
    }
  }
  time = start_of_ms(unix_ms + 1);
  return limits.contains(time) ? Errc::ok : Errc::time_out_of_range;
}

}  // namespace detail

Entropy seeded_entropy(std::uint64_t seed) {
  // The standard fixes this engine's output. Each word is given out from its low byte up, and none
  // is dropped, so the bytes do not depend on how they are asked for.
  return [engine = std::mt19937_64(seed), word = std::uint64_t{0},
          bytes_left = 0](std::span<std::uint8_t> bytes) mutable {
    for (std::uint8_t& byte : bytes) {
      if (bytes_left == 0) {
        word = engine();
        bytes_left = sizeof word;
      }
      byte = static_cast<std::uint8_t>(word);
      word >>= 8U;
      --bytes_left;
    }
    return true;
  };
}

}  // namespace idmill
