#pragma once

#include <cstdint>
#include <span>

#include "generate/sources.hpp"

namespace idmill::detail {

/// The ULID specification's monotonic mode.
class UlidSequence {
 public:
  Errc fill(Sources& sources, std::span<Ulid> ids);

  /// The usual case, at its cheapest: `increment` gives the next id.
  bool only_increments(std::int64_t unix_ms, std::uint64_t epoch) const noexcept {
    // Unsigned, so that a time before 1970 goes to `fill` and fails there.
    return static_cast<std::uint64_t>(unix_ms) <= last_.high >> unix_time_shift && epoch != 0 &&
           epoch == epoch_ && last_.low != ~std::uint64_t{0};
  }

  Ulid increment() noexcept {
    ++last_.low;
    return Ulid(bytes_of(last_));
  }

 private:
  /// Moves `last_` to the next id, whatever that takes.
  Errc advance(Sources& sources);

  Words last_;
  /// The `entropy_epoch` of the random bits in `last_`, or 0 before the first id.
  std::uint64_t epoch_ = 0;
};

}  // namespace idmill::detail
