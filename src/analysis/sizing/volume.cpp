#include "idmill/volume.hpp"

#include <algorithm>
#include <string>
#include <tuple>
#include <vector>

namespace idmill {

std::optional<std::chrono::duration<double>> Volume::time_until(std::int64_t limit) const noexcept {
  if (last.id >= limit) {
    return std::chrono::duration<double>::zero();
  }
  if (per_second <= 0) {
    return std::nullopt;
  }
  return std::chrono::duration<double>(static_cast<double>(limit - last.id) / per_second);
}

Result<Volume> estimate_volume(std::span<const Sighting> sightings) {
  std::vector<Sighting> sorted(sightings.begin(), sightings.end());
  std::ranges::sort(sorted, {},
                    [](const Sighting& seen) { return std::tuple(seen.time, seen.id); });
  if (sorted.empty() || sorted.front().time == sorted.back().time) {
    return Failure{Errc::invalid_argument, "a rate needs ids seen at two different times"};
  }
  const auto fall = std::ranges::adjacent_find(sorted, std::ranges::greater{}, &Sighting::id);
  if (fall != sorted.end()) {
    return Failure{Errc::invalid_argument,
                   "id " + std::to_string(fall[1].id) + " was seen after the greater id " +
                       std::to_string(fall->id) + ", so they do not come from one counter"};
  }
  const Sighting first = sorted.front();
  const Sighting last = sorted.back();
  if (first.id < 0) {
    return Failure{Errc::invalid_argument, "an auto-increment id is not negative"};
  }
  const std::chrono::duration<double> span = last.time - first.time;
  return Volume{first, last, static_cast<double>(last.id - first.id) / span.count()};
}

}  // namespace idmill
