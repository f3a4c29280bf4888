#include "core/gregorian_uuid.hpp"

#include "idmill/build.hpp"

namespace idmill {
namespace {

using detail::GregorianVersion;

Result<Uuid> make_gregorian(GregorianVersion version, PreciseTime time,
                            std::uint64_t sequence_and_node) {
  if (!detail::is_gregorian_time(time)) {
    return Failure{Errc::time_out_of_range,
                   "the time is out of range: a v1 or v6 holds 1582-10-15 to 5236-03-31"};
  }
  return detail::gregorian_uuid(version, time, sequence_and_node);
}

std::uint64_t join_sequence_and_node(std::uint16_t clock_sequence, const Node& node) {
  std::uint64_t word = clock_sequence;
  for (const std::uint8_t byte : node) {
    word = (word << 8) | byte;
  }
  return word;
}

Result<Uuid> reorder_gregorian(GregorianVersion version, const Uuid& id) {
  const auto time = id.precise_time();
  if (!time || id.version() == 7) {
    return Failure{Errc::wrong_version, "only a v1 or a v6 can be turned into the other"};
  }
  return make_gregorian(version, *time, detail::words_of(id.bytes()).low);
}

}  // namespace

Result<Uuid> make_uuid1(PreciseTime time, std::uint16_t clock_sequence, const Node& node) {
  return make_gregorian(GregorianVersion::v1, time, join_sequence_and_node(clock_sequence, node));
}

Result<Uuid> make_uuid6(PreciseTime time, std::uint16_t clock_sequence, const Node& node) {
  return make_gregorian(GregorianVersion::v6, time, join_sequence_and_node(clock_sequence, node));
}

Result<Uuid> to_uuid1(const Uuid& id) { return reorder_gregorian(GregorianVersion::v1, id); }

Result<Uuid> to_uuid6(const Uuid& id) { return reorder_gregorian(GregorianVersion::v6, id); }

}  // namespace idmill
