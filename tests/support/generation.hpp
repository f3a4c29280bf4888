#pragma once

// Clocks, entropy and questions that the tests of generation share.

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <functional>
#include <span>
#include <utility>
#include <vector>

#include "idmill/generators.hpp"

namespace idmill::test {

constexpr Timestamp at_ms(std::int64_t unix_ms) {
  return Timestamp{std::chrono::milliseconds{unix_ms}};
}

inline Timestamp real_ms() {
  return std::chrono::floor<std::chrono::milliseconds>(std::chrono::system_clock::now());
}

inline Clock frozen_at(Instant time) {
  return [time] { return time; };
}

/// A clock that shows whatever `time` holds.
template <class Time>
Clock following(const Time& time) {
  return [&time] { return time; };
}

inline Entropy every_byte(std::uint8_t value) {
  return [value](std::span<std::uint8_t> bytes) {
    std::ranges::fill(bytes, value);
    return true;
  };
}

/// Gives `script`, and fails after it.
inline Entropy scripted(std::vector<std::uint8_t> script) {
  return
      [script = std::move(script), used = std::size_t{0}](std::span<std::uint8_t> bytes) mutable {
        if (bytes.size() > script.size() - used) {
          return false;
        }
        std::copy_n(script.data() + used, bytes.size(), bytes.begin());
        used += bytes.size();
        return true;
      };
}

template <class Id>
std::vector<Id> take(Generator<Id>& generator, std::size_t count) {
  std::vector<Id> ids(count);
  generator.fill(ids);
  return ids;
}

template <class Range>
bool strictly_increasing(const Range& ids) {
  return std::adjacent_find(ids.begin(), ids.end(), std::greater_equal()) == ids.end();
}

/// How many are equal to an earlier one. Sorts `ids`.
template <class Range>
std::size_t count_duplicates(Range&& ids) {
  std::sort(ids.begin(), ids.end());
  return static_cast<std::size_t>(ids.end() - std::unique(ids.begin(), ids.end()));
}

/// The code of the Error that `action` throws, or Errc::ok.
template <class Action>
Errc error_of(Action action) {
  try {
    action();
    return Errc::ok;
  } catch (const Error& error) {
    return error.code();
  }
}

}  // namespace idmill::test
