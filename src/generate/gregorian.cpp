#include "generate/gregorian.hpp"

#include <array>
#include <memory>

namespace idmill {
namespace detail {
namespace {

constexpr TimeLimits gregorian_limits{gregorian_epoch, last_gregorian_time};
constexpr SlotScheme gregorian_scheme{10'000, SlotScheme::Start::clock, gregorian_limits};

constexpr std::uint64_t multicast_bit = std::uint64_t{1} << 40;

/// An origin is the clock sequence in its top 16 bits, and the node in the rest.
Errc draw_origin(Sources& sources, std::uint64_t& origin) {
  std::array<std::uint8_t, sizeof origin> bytes{};
  const Errc code = sources.random(bytes);
  origin = big_endian(std::bit_cast<std::uint64_t>(bytes)) | multicast_bit;
  return code;
}

Errc build_gregorian(GregorianVersion version, PreciseTime time, std::uint64_t origin, Uuid& id) {
  if (!is_gregorian_time(time)) {
    return Errc::time_out_of_range;
  }
  id = gregorian_uuid(version, time, origin);
  return Errc::ok;
}

class GregorianMaker final : public Maker<Uuid> {
 public:
  GregorianMaker(GregorianVersion version, GregorianOptions options)
      : version_(version),
        sources_(std::move(options.entropy), std::move(options.clock), options.clock_step) {}

  Errc fill(std::span<Uuid> ids) override { return sequence_.fill(version_, sources_, ids); }

  Errc fill_at(PreciseTime time, std::span<Uuid> ids) override {
    return fill_gregorian_at(version_, time, sources_, ids);
  }

 private:
  GregorianVersion version_;
  Sources sources_;
  GregorianSequence sequence_;
};

}  // namespace

Errc GregorianSequence::fill(GregorianVersion version, Sources& sources, std::span<Uuid> ids) {
  if (const std::uint64_t epoch = entropy_epoch(); epoch != epoch_) {
    if (const Errc code = draw_origin(sources, origin_); code != Errc::ok) {
      return code;
    }
    epoch_ = epoch;
  }
  for (SlotRun run; !ids.empty(); ids = ids.subspan(run.count)) {
    Errc code = next_slots(gregorian_scheme, last_, ids.size(), sources, run);
    for (std::uint32_t i = 0; code == Errc::ok && i < run.count; ++i) {
      const PreciseTime::duration within_ms{run.first.index + i};
      code = build_gregorian(version, start_of_ms(run.first.unix_ms) + within_ms, origin_, ids[i]);
    }
    if (code != Errc::ok) {
      return code;
    }
    last_ = run.last();
  }
  return Errc::ok;
}

Errc fill_gregorian_at(GregorianVersion version, PreciseTime time, Sources& sources,
                       std::span<Uuid> ids) {
  std::uint64_t origin = 0;
  Errc code = draw_origin(sources, origin);
  // Only the bits below the multicast bit count, since a carry would clear it.
  constexpr std::uint64_t counting_bits = multicast_bit - 1;
  for (std::size_t i = 0; code == Errc::ok && i < ids.size(); ++i) {
    const std::uint64_t counted = (origin & ~counting_bits) | ((origin + i) & counting_bits);
    code = build_gregorian(version, time, counted, ids[i]);
  }
  return code;
}

}  // namespace detail

Uuid1Generator::Uuid1Generator(GregorianOptions options)
    : Generator(std::make_unique<detail::GregorianMaker>(detail::GregorianVersion::v1,
                                                         std::move(options))) {}

Uuid6Generator::Uuid6Generator(GregorianOptions options)
    : Generator(std::make_unique<detail::GregorianMaker>(detail::GregorianVersion::v6,
                                                         std::move(options))) {}

}  // namespace idmill
