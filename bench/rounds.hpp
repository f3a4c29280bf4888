#pragma once

// Times cases in turn, round after round, so that a slow moment falls on all of them alike.

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <functional>
#include <string_view>
#include <vector>

namespace idmill::bench {

struct Case {
  std::string_view name;
  std::function<void()> run;
  /// How many ids one run handles.
  std::size_t ids;
  /// The share of rounds that were faster than the one reported.
  double quantile = 0;
};

/// Makes the compiler store all that was written so far, and assume that it was read.
inline void keep(const void* data) { asm volatile("" : : "r"(data) : "memory"); }

/// A round spans several milliseconds, so that it pays for its share of refills, clock readings
/// and waits for the next millisecond.
inline double time_one_round(const Case& timed) {
  using Clock = std::chrono::steady_clock;
  constexpr std::chrono::milliseconds least{3};
  const auto start = Clock::now();
  std::chrono::duration<double, std::nano> elapsed{};
  std::size_t ids = 0;
  while (elapsed < least) {
    timed.run();
    ids += timed.ids;
    elapsed = Clock::now() - start;
  }
  return elapsed.count() / static_cast<double>(ids);
}

/// Nanoseconds per id, for each case.
inline std::vector<double> time_interleaved(const std::vector<Case>& cases, std::size_t rounds) {
  std::vector<std::vector<double>> samples(cases.size());
  for (std::size_t round = 0; round < rounds; ++round) {
    for (std::size_t i = 0; i < cases.size(); ++i) {
      samples[i].push_back(time_one_round(cases[i]));
    }
  }
  std::vector<double> times;
  for (std::size_t i = 0; i < cases.size(); ++i) {
    std::ranges::sort(samples[i]);
    times.push_back(
        samples[i][static_cast<std::size_t>(cases[i].quantile * static_cast<double>(rounds))]);
  }
  return times;
}

}  // namespace idmill::bench
