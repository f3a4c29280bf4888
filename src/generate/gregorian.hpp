#pragma once

// v1 and v6: a time in steps of 100 ns, then a random clock sequence and a random multicast node.

#include <algorithm>
#include <cstdint>
#include <optional>
#include <span>

#include "core/gregorian_uuid.hpp"
#include "generate/slots.hpp"

namespace idmill::detail {

/// Gives each id a later time. The clock sequence and node last until the entropy epoch changes.
class GregorianSequence {
 public:
  Errc fill(GregorianVersion version, Sources& sources, std::span<Uuid> ids);

  /// The id that `fill` would make at `now`, if that is in the last id's millisecond and epoch.
  std::optional<Uuid> next_in_millisecond(GregorianVersion version, PreciseTime now,
                                          std::uint64_t epoch) noexcept {
    if (epoch != epoch_ || last_.unix_ms == before_any_time) {
      return std::nullopt;
    }
    const PreciseTime start = start_of_ms(last_.unix_ms);
    const PreciseTime time = std::max(now, start + PreciseTime::duration{last_.index + 1});
    if (now < start || time >= start_of_ms(last_.unix_ms + 1) || !is_gregorian_time(time)) {
      return std::nullopt;
    }
    last_.index = static_cast<std::uint32_t>((time - start).count());
    return gregorian_uuid(version, time, origin_);
  }

 private:
  Slot last_;
  std::uint64_t origin_ = 0;
  std::uint64_t epoch_ = 0;
};

/// With the time fixed only 61 bits are left, too few to draw anew for millions of ids. They count
/// up from a random start instead, so no two of one call are the same.
Errc fill_gregorian_at(GregorianVersion version, PreciseTime time, Sources& sources,
                       std::span<Uuid> ids);

}  // namespace idmill::detail
