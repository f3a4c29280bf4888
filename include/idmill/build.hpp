#pragma once

// Ids from a time and bits that the caller supplies. Nothing here reads a clock or entropy.

#include <array>
#include <cstdint>

#include "idmill/export.h"
#include "idmill/result.hpp"
#include "idmill/timestamp.hpp"
#include "idmill/ulid.hpp"
#include "idmill/uuid.hpp"

namespace idmill {

/// The last six bytes of a v1 or v6.
using Node = std::array<std::uint8_t, 6>;

/// Uses the low 14 bits of `clock_sequence`. Fails with Errc::time_out_of_range.
IDMILL_API Result<Uuid> make_uuid1(PreciseTime time, std::uint16_t clock_sequence,
                                   const Node& node);
IDMILL_API Result<Uuid> make_uuid6(PreciseTime time, std::uint16_t clock_sequence,
                                   const Node& node);

/// Keeps all of `random` but the version and variant.
constexpr Uuid make_uuid4(const Bytes& random) noexcept {
  return Uuid(detail::bytes_of(detail::stamp(detail::words_of(random), 4)));
}

/// Keeps all of `custom` but the version and variant.
constexpr Uuid make_uuid8(const Bytes& custom) noexcept {
  return Uuid(detail::bytes_of(detail::stamp(detail::words_of(custom), 8)));
}

/// The time replaces the first six bytes of `random`. Fails with Errc::time_out_of_range.
IDMILL_API Result<Uuid> make_uuid7(Timestamp time, const Bytes& random);
IDMILL_API Result<Ulid> make_ulid(Timestamp time, const Bytes& random);

/// The same time, clock sequence and node in the other order of fields. Fails with
/// Errc::wrong_version unless `id` is a v1 or a v6.
IDMILL_API Result<Uuid> to_uuid1(const Uuid& id);
IDMILL_API Result<Uuid> to_uuid6(const Uuid& id);

}  // namespace idmill
