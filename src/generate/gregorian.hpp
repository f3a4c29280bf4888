#pragma once

// v1 and v6: a time in steps of 100 ns, then a random clock sequence and a random multicast node.

#include <cstdint>
#include <span>

#include "generate/slots.hpp"
#include "idmill/build.hpp"

namespace idmill::detail {

/// `make_uuid1` or `make_uuid6`.
using GregorianBuilder = Result<Uuid> (*)(PreciseTime, std::uint16_t, const Node&);

/// Gives each id a later time. The clock sequence and node last until the entropy epoch changes.
class GregorianSequence {
 public:
  Errc fill(GregorianBuilder build, Sources& sources, std::span<Uuid> ids);

 private:
  Slot last_;
  std::uint64_t origin_ = 0;
  std::uint64_t epoch_ = 0;
};

/// With the time fixed only 61 bits are left, too few to draw anew for millions of ids. They count
/// up from a random start instead, so no two of one call are the same.
Errc fill_gregorian_at(GregorianBuilder build, PreciseTime time, Sources& sources,
                       std::span<Uuid> ids);

}  // namespace idmill::detail
