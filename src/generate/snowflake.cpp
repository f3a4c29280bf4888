#include <algorithm>
#include <array>
#include <atomic>
#include <memory>
#include <string>
#include <utility>

#include "families/parts.hpp"
#include "idmill/any_generators.hpp"
#include "platform/platform.hpp"

namespace idmill {

// A slot is a tick and a sequence as one number. Each id takes a later slot than the last, and
// never one whose tick has yet to come, so that the next generator for the node finds them all
// free.
struct SnowflakeGenerator::State {
  State(const detail::Family& flavored, std::uint64_t node_number, Clock own_clock)
      : family(flavored),
        time_run(bits_with_role(family, FieldRole::time)),
        node_run(bits_with_role(family, FieldRole::node)),
        sequence_run(bits_with_role(family, FieldRole::sequence)),
        node(node_number),
        clock(std::move(own_clock)) {}

  detail::Family family;
  detail::BitRun time_run;
  detail::BitRun node_run;
  detail::BitRun sequence_run;
  std::uint64_t node;
  Clock clock;
  std::uint64_t epoch = 0;
  std::atomic<std::uint64_t> last_slot{0};

  Result<std::uint64_t> tick_now() const {
    // The top bit stays clear, so that a signed BIGINT holds the id.
    const int bits = time_run.bits - (time_run.first == 0 ? 1 : 0);
    return ticks_at(family, clock ? clock().time() : detail::system_time(),
                    std::uint64_t{1} << bits);
  }

  std::uint64_t id_in(std::uint64_t slot) const noexcept {
    const auto placed = [](std::uint64_t value, detail::BitRun run) {
      return (value & ((std::uint64_t{1} << run.bits) - 1)) << (64 - run.first - run.bits);
    };
    return placed(slot >> sequence_run.bits, time_run) | placed(node, node_run) |
           placed(slot, sequence_run);
  }
};

SnowflakeGenerator::SnowflakeGenerator(std::unique_ptr<State> state) noexcept
    : state_(std::move(state)) {}
SnowflakeGenerator::SnowflakeGenerator(SnowflakeGenerator&&) noexcept = default;
SnowflakeGenerator& SnowflakeGenerator::operator=(SnowflakeGenerator&&) noexcept = default;
SnowflakeGenerator::~SnowflakeGenerator() = default;

Result<SnowflakeGenerator> SnowflakeGenerator::make(std::uint64_t node, SnowflakeOptions options) {
  const auto flavor = options.epoch ? options.flavor : options.flavor.value_or(Flavor::twitter);
  const Result<detail::Family> family = detail::family_of({Kind::snowflake, flavor, options.epoch});
  if (!family) {
    return family.error();
  }
  auto state = std::make_unique<State>(*family, node, std::move(options.clock));
  const std::uint64_t nodes = std::uint64_t{1} << state->node_run.bits;
  if (nodes == 1) {
    return Failure{Errc::invalid_argument,
                   "this flavor has no node: only its own database keeps its ids unique"};
  }
  if (node >= nodes) {
    return Failure{Errc::invalid_argument, "the node must be 0 to " + std::to_string(nodes - 1)};
  }
  // Drawing entropy is what starts the watch for forks.
  std::array<std::uint8_t, 1> unused{};
  if (!detail::system_entropy(unused)) {
    return Failure{Errc::entropy_failure, describe(Errc::entropy_failure)};
  }
  state->epoch = detail::entropy_epoch();
  const Result<std::uint64_t> tick = state->tick_now();
  if (!tick) {
    return tick.error();
  }
  // The node's last generator may have used this tick, so all of it counts as taken.
  state->last_slot = ((*tick + 1) << state->sequence_run.bits) - 1;
  return SnowflakeGenerator(std::move(state));
}

Result<std::uint64_t> SnowflakeGenerator::try_next() {
  State& state = *state_;
  if (detail::entropy_epoch() != state.epoch) {
    return Failure{Errc::invalid_argument,
                   "this process is a copy of the one that made the Snowflake generator, and would "
                   "repeat its ids; make a generator with a node of its own"};
  }
  const int shift = state.sequence_run.bits;
  const auto longest_wait =
      static_cast<std::uint64_t>(std::chrono::milliseconds(100) / state.family.scale.tick);
  // Even at 3 ns each, these readings outlast the longest tick.
  constexpr int most_readings_of_a_tick = 1 << 22;
  std::uint64_t seen = 0;
  for (int readings = 0; readings < most_readings_of_a_tick; ++readings) {
    std::uint64_t last = state.last_slot;
    const Result<std::uint64_t> tick = state.tick_now();
    if (!tick) {
      return tick.error();
    }
    const std::uint64_t slot = std::max(last + 1, *tick << shift);
    if (slot >> shift <= std::max(*tick, last >> shift)) {
      if (state.last_slot.compare_exchange_strong(last, slot)) {
        return state.id_in(slot);
      }
    } else if ((last >> shift) - *tick > longest_wait) {
      return Failure{Errc::clock_moved_back, describe(Errc::clock_moved_back)};
    }
    readings = std::exchange(seen, *tick) == *tick ? readings : 0;
  }
  return Failure{Errc::overflow, "the clock stands still, and its tick has no id left"};
}

}  // namespace idmill
