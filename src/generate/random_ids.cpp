#include "generate/random_ids.hpp"

#include <algorithm>

#include "generate/slots.hpp"

namespace idmill::detail {
namespace {

constexpr std::uint64_t unix_time_mask = ~std::uint64_t{0} << unix_time_shift;

std::uint64_t unix_time_bits(PreciseTime time) noexcept {
  return static_cast<std::uint64_t>(unix_ms_of(time)) << unix_time_shift;
}

template <class Id>
Errc fill_pattern(const BitPattern pattern, Sources& sources, std::span<Id> ids) {
  // Large enough to spread the cost of a key, and small enough to stay in the cache.
  constexpr std::size_t most_at_once = 8192;
  while (!ids.empty()) {
    const auto part = ids.first(std::min(ids.size(), most_at_once));
    if (const Errc code = sources.random(storage_of(part)); code != Errc::ok) {
      return code;
    }
    // Backwards, because the end is still in the nearest cache.
#pragma GCC unroll 8
    for (std::size_t i = part.size(); i > 0; --i) {
      part[i - 1] = Id(pattern.over(part[i - 1].bytes()));
    }
    ids = ids.subspan(part.size());
  }
  return Errc::ok;
}

}  // namespace

Errc fill_random_uuid4(Sources& sources, std::span<Uuid> ids) {
  return fill_pattern(uuid4_pattern, sources, ids);
}

Errc fill_random_at(PreciseTime time, Sources& sources, std::span<Uuid> ids) {
  if (!unix_48_bit_limits.contains(time)) {
    return Errc::time_out_of_range;
  }
  const BitPattern pattern({unix_time_mask | version_mask, variant_mask},
                           stamp({unix_time_bits(time), 0}, 7));
  return fill_pattern(pattern, sources, ids);
}

Errc fill_random_at(PreciseTime time, Sources& sources, std::span<Ulid> ids) {
  if (!unix_48_bit_limits.contains(time)) {
    return Errc::time_out_of_range;
  }
  return fill_pattern(BitPattern({unix_time_mask, 0}, {unix_time_bits(time), 0}), sources, ids);
}

template <class Id>
Errc fill_random_now(Sources& sources, std::span<Id> ids) {
  Errc code = Errc::ok;
  while (code == Errc::ok && !ids.empty()) {
    const auto part = ids.first(std::min(ids.size(), longest_run));
    PreciseTime time;
    code = sources.now(unix_48_bit_limits, time);
    if (code == Errc::ok) {
      code = fill_random_at(time, sources, part);
    }
    ids = ids.subspan(part.size());
  }
  return code;
}

template Errc fill_random_now(Sources&, std::span<Uuid>);
template Errc fill_random_now(Sources&, std::span<Ulid>);

}  // namespace idmill::detail
