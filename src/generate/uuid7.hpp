#pragma once

// Ordered v7s. The slot's index follows the time, and random bits fill the rest:
//
//   48 time | 4 version | 12 index | 2 variant | 0 or 8 more of index | 62 or 54 random

#include <cstdint>
#include <cstring>
#include <span>

#include "generate/slots.hpp"

namespace idmill::detail {

inline constexpr int short_index_bits = 12;
inline constexpr int long_index_bits = 20;
inline constexpr std::size_t uuid7_random_size = sizeof(std::uint64_t);

/// Reads `uuid7_random_size` bytes of `random`.
template <int index_bits>
Uuid uuid7_in_slot(Slot slot, const std::uint8_t* random) noexcept {
  constexpr int spilled_bits = index_bits - short_index_bits;
  constexpr int random_bits = 62 - spilled_bits;
  const std::uint64_t index = slot.index;
  const Words fixed =
      stamp({static_cast<std::uint64_t>(slot.unix_ms) << unix_time_shift | index >> spilled_bits,
             index << random_bits},
            7);
  std::uint64_t word = 0;
  std::memcpy(&word, random, sizeof word);
  word &= big_endian((std::uint64_t{1} << random_bits) - 1);
  return Uuid(std::bit_cast<Bytes>(Words{big_endian(fixed.high), big_endian(fixed.low) | word}));
}

/// Writes one id for each slot of `run`.
Errc write_uuid7s(const SlotScheme& scheme, const SlotRun& run, Sources& sources, Uuid* ids);

}  // namespace idmill::detail
