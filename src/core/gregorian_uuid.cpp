// v1 and v6 hold the same three fields. v6 has the time's bits in order, so it sorts by time.

#include "idmill/build.hpp"

namespace idmill {
namespace {

constexpr PreciseTime gregorian_end =
    detail::gregorian_epoch + PreciseTime::duration{std::int64_t{1} << 60};

Result<Uuid> make_gregorian(unsigned version, PreciseTime time, std::uint64_t sequence_and_node) {
  if (time < detail::gregorian_epoch || time >= gregorian_end) {
    return Failure{Errc::time_out_of_range,
                   "the time is out of range: a v1 or v6 holds 1582-10-15 to 5236-03-31"};
  }
  const auto ticks = static_cast<std::uint64_t>((time - detail::gregorian_epoch).count());
  const std::uint64_t high = version == 1
                                 ? (ticks << 32) | ((ticks >> 16) & 0xffff'0000) | (ticks >> 48)
                                 : ((ticks >> 12) << 16) | (ticks & 0xfff);
  return Uuid(detail::bytes_of(detail::stamp({high, sequence_and_node}, version)));
}

std::uint64_t join_sequence_and_node(std::uint16_t clock_sequence, const Node& node) {
  std::uint64_t word = clock_sequence;
  for (const std::uint8_t byte : node) {
    word = (word << 8) | byte;
  }
  return word;
}

Result<Uuid> reorder_gregorian(unsigned version, const Uuid& id) {
  const auto time = id.precise_time();
  if (!time || id.version() == 7) {
    return Failure{Errc::wrong_version, "only a v1 or a v6 can be turned into the other"};
  }
  return make_gregorian(version, *time, detail::words_of(id.bytes()).low);
}

}  // namespace

Result<Uuid> make_uuid1(PreciseTime time, std::uint16_t clock_sequence, const Node& node) {
  return make_gregorian(1, time, join_sequence_and_node(clock_sequence, node));
}

Result<Uuid> make_uuid6(PreciseTime time, std::uint16_t clock_sequence, const Node& node) {
  return make_gregorian(6, time, join_sequence_and_node(clock_sequence, node));
}

Result<Uuid> to_uuid1(const Uuid& id) { return reorder_gregorian(1, id); }

Result<Uuid> to_uuid6(const Uuid& id) { return reorder_gregorian(6, id); }

}  // namespace idmill
