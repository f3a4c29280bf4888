#include "generate/slots.hpp"

#include <algorithm>
#include <array>

namespace idmill::detail {
namespace {

std::uint32_t slot_on_clock(const SlotScheme& scheme, PreciseTime time) noexcept {
  const auto passed = time - start_of_ms(unix_ms_of(time));
  return static_cast<std::uint32_t>(passed * scheme.per_ms / std::chrono::milliseconds{1});
}

Errc first_slot_of_ms(const SlotScheme& scheme, PreciseTime time, Sources& sources, Slot& slot) {
  if (scheme.start == SlotScheme::Start::clock) {
    slot = {unix_ms_of(time), slot_on_clock(scheme, time)};
    return Errc::ok;
  }
  std::array<std::uint8_t, 3> bytes{};
  const Errc code = sources.random(bytes);
  const auto number = static_cast<std::uint32_t>(bytes[0] << 16 | bytes[1] << 8 | bytes[2]);
  slot = {unix_ms_of(time), number % (scheme.per_ms / 2)};
  return code;
}

}  // namespace

Errc next_slots(const SlotScheme& scheme, Slot last, std::size_t wanted, Sources& sources,
                SlotRun& run) {
  PreciseTime time;
  const Errc clock = last.index + 1 == scheme.per_ms
                         ? sources.time_after(last.unix_ms, scheme.limits, time)
                         : sources.now(scheme.limits, time);
  if (clock != Errc::ok) {
    return clock;
  }
  Slot first{last.unix_ms, last.index + 1};
  if (unix_ms_of(time) > last.unix_ms) {
    if (const Errc code = first_slot_of_ms(scheme, time, sources, first); code != Errc::ok) {
      return code;
    }
  } else if (unix_ms_of(time) == last.unix_ms && scheme.start == SlotScheme::Start::clock) {
    first.index = std::max(first.index, slot_on_clock(scheme, time));
  }
  const std::size_t room = scheme.per_ms - first.index;
  run = {first, static_cast<std::uint32_t>(std::min({wanted, room, longest_run}))};
  return Errc::ok;
}

}  // namespace idmill::detail
