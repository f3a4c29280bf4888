#pragma once

// Ids that need no state: random bits, with or without a time in front.

#include <span>

#include "generate/sources.hpp"

namespace idmill::detail {

Errc fill_random_uuid4(Sources& sources, std::span<Uuid> ids);

/// Makes v7s or ULIDs.
Errc fill_random_at(PreciseTime time, Sources& sources, std::span<Uuid> ids);
Errc fill_random_at(PreciseTime time, Sources& sources, std::span<Ulid> ids);

/// The same, at the clock's time.
template <class Id>
Errc fill_random_now(Sources& sources, std::span<Id> ids);

/// Sets bits in an id whose others are random. It works on bytes in memory order, which saves
/// swapping them.
class BitPattern {
 public:
  constexpr BitPattern(Words mask, Words bits) noexcept
      : keep_{big_endian(~mask.high), big_endian(~mask.low)},
        set_{big_endian(bits.high), big_endian(bits.low)} {}

  constexpr Bytes over(const Bytes& random) const noexcept {
    const auto raw = std::bit_cast<Words>(random);
    return std::bit_cast<Bytes>(
        Words{(raw.high & keep_.high) | set_.high, (raw.low & keep_.low) | set_.low});
  }

  /// The same in place, for ids that lie side by side.
  void over_each(std::span<std::uint8_t> ids) const noexcept;

 private:
  Words keep_;
  Words set_;
};

inline constexpr BitPattern uuid4_pattern({version_mask, variant_mask}, stamp({}, 4));

}  // namespace idmill::detail
