#pragma once

// What auto-increment ids tell anyone who sees two of them.

#include <chrono>
#include <cstdint>
#include <optional>
#include <span>

#include "idmill/export.h"
#include "idmill/result.hpp"
#include "idmill/timestamp.hpp"

namespace idmill {

struct Sighting {
  std::int64_t id = 0;
  Timestamp time;
};

struct Volume {
  Sighting first;
  Sighting last;
  /// The mean from `first` to `last`.
  double per_second = 0;

  /// How long after `last` the ids reach `limit`: zero once they have, and empty if they do not
  /// grow.
  IDMILL_API std::optional<std::chrono::duration<double>> time_until(
      std::int64_t limit) const noexcept;
};

/// Takes sightings in any order. Fails with Errc::invalid_argument unless they span some time, and
/// when an id is negative or smaller than one seen earlier.
IDMILL_API Result<Volume> estimate_volume(std::span<const Sighting> sightings);

}  // namespace idmill
