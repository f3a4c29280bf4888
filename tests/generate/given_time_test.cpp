#include <gtest/gtest.h>

#include <limits>

#include "idmill/generate.hpp"
#include "support/generation.hpp"

namespace idmill::test {
namespace {

template <class Rep, class Period = std::ratio<1>>
constexpr auto since_1970(Rep count) {
  using Duration = std::chrono::duration<Rep, Period>;
  return std::chrono::sys_time<Duration>{Duration{count}};
}

void expect_time(Instant given, std::int64_t unix_ms) {
  EXPECT_EQ(uuid7_at(given).timestamp(), at_ms(unix_ms));
  EXPECT_EQ(ulid_at(given).timestamp(), at_ms(unix_ms));
}

void expect_refused(Instant given) {
  EXPECT_EQ(error_of([&] { uuid7_at(given); }), Errc::time_out_of_range);
  EXPECT_EQ(error_of([&] { ulid_at(given); }), Errc::time_out_of_range);
}

TEST(GivenTime, HoldsAll48Bits) {
  expect_time(at_ms(0), 0);
  expect_time(max_timestamp, (1LL << 48) - 1);
  expect_refused(at_ms(-1));
  expect_refused(at_ms(1LL << 48));
}

TEST(GivenTime, IsFlooredFromAnyUnit) {
  expect_time(since_1970<std::int64_t, std::nano>(1'999'999), 1);
  expect_time(since_1970<std::int64_t, std::nano>(INT64_MAX), 9'223'372'036'854);
  expect_time(since_1970<std::uint64_t, std::nano>(UINT64_MAX), 18'446'744'073'709);
  expect_time(since_1970<std::int64_t, std::micro>((1LL << 48) * 1000 - 1), (1LL << 48) - 1);
  expect_time(since_1970<std::int32_t>(INT32_MAX), 2'147'483'647'000);
  expect_time(since_1970<int, std::ratio<1, 3>>(2), 666);
  expect_time(since_1970<double>(1.5), 1500);
  expect_time(std::chrono::sys_days{std::chrono::year{2024} / 1 / 1}, 1'704'067'200'000);
  expect_refused(since_1970<std::int64_t, std::nano>(-1));
  expect_refused(since_1970<double>(-1e-9));
}

TEST(GivenTime, NeverOverflowsIntoAValidOne) {
  // As milliseconds in 64 bits, these would wrap around to 0 and to 384.
  expect_refused(since_1970<std::int64_t>(1LL << 61));
  expect_refused(since_1970<std::int64_t>(18'446'744'073'709'552));
  expect_refused(since_1970<std::uint64_t, std::milli>(UINT64_MAX));
  expect_refused(Timestamp::max());
  expect_refused(Timestamp::min());
  expect_refused(PreciseTime::min());
  expect_refused(std::chrono::sys_days::max());
  expect_refused(since_1970<double>(1e300));
  expect_refused(since_1970<double>(std::numeric_limits<double>::quiet_NaN()));
  EXPECT_EQ(error_of([] { uuid1_at(since_1970<std::int64_t>(1LL << 61)); }),
            Errc::time_out_of_range);
}

TEST(GivenTime, GivesDistinctIds) {
  std::vector<Uuid> ids;
  for (int i = 0; i < 1000; ++i) {
    const Timestamp time = at_ms(1'704'067'200'000);
    ids.insert(ids.end(), {uuid7_at(time), uuid1_at(time), uuid6_at(time), to_uuid(ulid_at(time))});
  }
  EXPECT_EQ(ids[0].version(), 7);
  EXPECT_EQ(ids[1].version(), 1);
  EXPECT_EQ(ids[2].version(), 6);
  EXPECT_EQ(count_duplicates(ids), 0);
}

TEST(GivenTime, LeavesTheLiveStateAlone) {
  const Timestamp future = real_ms() + std::chrono::days{365};
  uuid7_at(future);
  uuid6_at(future);
  ulid_at(future);
  EXPECT_LT(uuid7().timestamp(), future);
  EXPECT_LT(uuid6().timestamp(), future);
  EXPECT_LT(ulid().timestamp(), future);
}

}  // namespace
}  // namespace idmill::test
