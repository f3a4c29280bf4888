#include "generate/random_ids.hpp"

#include <algorithm>
#include <cstring>

#include "generate/slots.hpp"
#ifdef __x86_64__
#include "text/kernels/x86.hpp"
#endif

namespace idmill::detail {
namespace {

constexpr std::uint64_t unix_time_mask = ~std::uint64_t{0} << unix_time_shift;

std::uint64_t unix_time_bits(PreciseTime time) noexcept {
  return static_cast<std::uint64_t>(unix_ms_of(time)) << unix_time_shift;
}

#ifdef __x86_64__
/// Masks ids two at a time, and returns the bytes of an odd one that is left. It goes backwards,
/// because the end was written last and is still in the nearest cache.
[[gnu::target("avx2")]] std::span<std::uint8_t> mask_pairs(Words keep, Words set,
                                                           std::span<std::uint8_t> ids) noexcept {
  using Pair [[gnu::vector_size(2 * sizeof(Bytes))]] = std::uint64_t;
  const Pair keep_both{keep.high, keep.low, keep.high, keep.low};
  const Pair set_both{set.high, set.low, set.high, set.low};
  std::size_t end = ids.size();
#pragma GCC unroll 4
  for (; end >= sizeof(Pair); end -= sizeof(Pair)) {
    Pair pair;
    std::memcpy(&pair, &ids[end - sizeof pair], sizeof pair);
    pair = (pair & keep_both) | set_both;
    std::memcpy(&ids[end - sizeof pair], &pair, sizeof pair);
  }
  return ids.first(end);
}
#endif

template <class Id>
Errc fill_pattern(const BitPattern& pattern, Sources& sources, std::span<Id> ids) {
  // Large enough to spread the cost of a key, and small enough to stay in the cache.
  constexpr std::size_t most_at_once = 8192;
  while (!ids.empty()) {
    const auto part = ids.first(std::min(ids.size(), most_at_once));
    if (const Errc code = sources.random(storage_of(part)); code != Errc::ok) {
      return code;
    }
    pattern.over_each(storage_of(part));
    ids = ids.subspan(part.size());
  }
  return Errc::ok;
}

}  // namespace

void BitPattern::over_each(std::span<std::uint8_t> ids) const noexcept {
#ifdef __x86_64__
  if (x86::has_avx2()) {
    ids = mask_pairs(keep_, set_, ids);
  }
#endif
  // A copy, which the compiler knows that the writes cannot change.
  const BitPattern pattern = *this;
  for (std::size_t at = 0; at < ids.size(); at += sizeof(Bytes)) {
    Bytes id;
    std::memcpy(id.data(), &ids[at], sizeof id);
    std::memcpy(&ids[at], pattern.over(id).data(), sizeof id);
  }
}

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
