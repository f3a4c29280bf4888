#include "generate/uuid7.hpp"

#include <array>
#include <memory>

#include "generate/random_ids.hpp"

namespace idmill {
namespace detail {
namespace {

template <int index_bits>
void write_uuid7_run(const SlotRun run, const std::uint8_t* random, Uuid* ids) noexcept {
  for (std::uint32_t i = 0; i < run.count; ++i) {
    ids[i] = uuid7_in_slot<index_bits>({run.first.unix_ms, run.first.index + i},
                                       random + i * uuid7_random_size);
  }
}

constexpr SlotScheme scheme_of(Uuid7Method method) noexcept {
  const int bits = method == Uuid7Method::counter ? long_index_bits : short_index_bits;
  return {std::uint32_t{1} << bits,
          method == Uuid7Method::sub_ms ? SlotScheme::Start::clock : SlotScheme::Start::random,
          unix_48_bit_limits};
}

class Uuid7Maker final : public Maker<Uuid> {
 public:
  explicit Uuid7Maker(Uuid7Options options)
      : method_(options.method),
        sources_(std::move(options.entropy), std::move(options.clock), options.clock_step) {}

  Errc fill(std::span<Uuid> ids) override {
    if (method_ == Uuid7Method::random) {
      return fill_random_now(sources_, ids);
    }
    const SlotScheme scheme = scheme_of(method_);
    for (SlotRun run; !ids.empty(); ids = ids.subspan(run.count)) {
      if (const Errc code = next_slots(scheme, last_, ids.size(), sources_, run);
          code != Errc::ok) {
        return code;
      }
      last_ = run.last();
      if (const Errc code = write_uuid7s(scheme, run, sources_, ids.data()); code != Errc::ok) {
        return code;
      }
    }
    return Errc::ok;
  }

  Errc fill_at(PreciseTime time, std::span<Uuid> ids) override {
    return fill_random_at(time, sources_, ids);
  }

 private:
  Uuid7Method method_;
  Sources sources_;
  Slot last_;
};

}  // namespace

Errc write_uuid7s(const SlotScheme& scheme, const SlotRun& run, Sources& sources, Uuid* ids) {
  std::array<std::uint8_t, longest_run * uuid7_random_size> random;
  const Errc code = sources.random({random.data(), run.count * uuid7_random_size});
  if (code != Errc::ok) {
    return code;
  }
  if (scheme.per_ms == 1U << long_index_bits) {
    write_uuid7_run<long_index_bits>(run, random.data(), ids);
  } else {
    write_uuid7_run<short_index_bits>(run, random.data(), ids);
  }
  return Errc::ok;
}

}  // namespace detail

Uuid7Generator::Uuid7Generator(Uuid7Options options)
    : Generator(std::make_unique<detail::Uuid7Maker>(std::move(options))) {}

}  // namespace idmill
