// A v7 and a ULID both start with 48 bits of Unix milliseconds.

#include "idmill/build.hpp"

namespace idmill {

Result<Ulid> make_ulid(Timestamp time, const Bytes& random) {
  if (!detail::fits_48_bits(time)) {
    return Failure{Errc::time_out_of_range,
                   "the time is out of range: a v7 or ULID holds 1970-01-01 to the year 10889 "
                   "(0 to 281474976710655 ms)"};
  }
  const auto milliseconds = static_cast<std::uint64_t>(time.time_since_epoch().count());
  const detail::Words words = detail::words_of(random);
  const std::uint64_t high = (milliseconds << detail::unix_time_shift) | (words.high & 0xffff);
  return Ulid(detail::bytes_of({high, words.low}));
}

Result<Uuid> make_uuid7(Timestamp time, const Bytes& random) {
  const Result<Ulid> id = make_ulid(time, random);
  if (!id) {
    return id.error();
  }
  return to_uuid7_lossy(*id);
}

}  // namespace idmill
