#include <gtest/gtest.h>

#include "support/generation.hpp"

namespace idmill::test {
namespace {

using namespace std::chrono_literals;

class OrderedUuid7 : public testing::TestWithParam<Uuid7Method> {
 protected:
  static Uuid7Generator with_clock(Clock clock, ClockStep step = ClockStep::keep_order) {
    return Uuid7Generator({GetParam(), std::move(clock), seeded_entropy(7), step});
  }

  /// More than one millisecond has room for.
  static std::size_t too_many() {
    return GetParam() == Uuid7Method::counter ? (1U << 20) + 1 : 4097;
  }
};

INSTANTIATE_TEST_SUITE_P(Methods, OrderedUuid7,
                         testing::Values(Uuid7Method::counter, Uuid7Method::counter12,
                                         Uuid7Method::sub_ms));

TEST_P(OrderedUuid7, IncreasesUnderAFrozenClock) {
  auto generator = with_clock(frozen_at(at_ms(9000)));
  std::vector<Uuid> ids(10'000);
  std::ranges::generate(ids, [&] { return generator.next(); });
  EXPECT_TRUE(strictly_increasing(ids));
  EXPECT_EQ(ids.front().timestamp(), at_ms(9000));
  EXPECT_TRUE(std::ranges::all_of(
      ids, [](const Uuid& id) { return id.version() == 7 && id.variant() == Variant::rfc; }));
}

TEST_P(OrderedUuid7, KeepsTheLastTimeWhenTheClockStepsBack) {
  for (const std::chrono::milliseconds step : {1ms, 1000ms, 3'600'000ms}) {
    Timestamp now = at_ms(9'000'000);
    auto generator = with_clock(following(now));
    const Uuid before = generator.next();
    now -= step;
    const Uuid after = generator.next();
    EXPECT_GT(after, before);
    EXPECT_EQ(after.timestamp(), before.timestamp());
    now = at_ms(9'000'005);
    EXPECT_EQ(generator.next().timestamp(), now);
  }
}

TEST_P(OrderedUuid7, WaitsForARunningClockWhenFull) {
  std::int64_t readings = 0;
  const auto now = [&] { return at_ms(9000 + readings / 5000); };
  auto generator = with_clock([&] {
    ++readings;
    return now();
  });
  const auto ids = take(generator, too_many());
  EXPECT_TRUE(strictly_increasing(ids));
  EXPECT_EQ(ids.back().timestamp(), at_ms(9001));
  EXPECT_EQ(now(), at_ms(9001));
}

TEST_P(OrderedUuid7, BorrowsAtOnceFromAClockThatIsBehind) {
  int readings = 0;
  auto generator = with_clock([&] { return at_ms(readings++ == 0 ? 9000 : 8000); });
  const auto ids = take(generator, too_many());
  EXPECT_TRUE(strictly_increasing(ids));
  EXPECT_EQ(ids.back().timestamp(), at_ms(9001));
  EXPECT_LT(readings, 3000);
}

TEST_P(OrderedUuid7, DoesNotTakeItsOwnBorrowingForAStepOfTheClock) {
  auto generator = with_clock(frozen_at(at_ms(9000)), ClockStep::fail);
  EXPECT_EQ(take(generator, too_many() + 1000).back().timestamp(), at_ms(9001));
}

TEST_P(OrderedUuid7, NeverWrapsPastTheLastMillisecond) {
  auto generator = with_clock(frozen_at(max_timestamp));
  EXPECT_EQ(generator.next().timestamp(), max_timestamp);
  EXPECT_EQ(error_of([&] { take(generator, too_many()); }), Errc::time_out_of_range);
}

TEST(Uuid7Generator, LaysOutCounterAndRandomBits) {
  const auto first_two = [](Uuid7Method method, std::uint8_t byte) {
    Uuid7Generator generator({method, frozen_at(at_ms(0x017f'22e2'79b0)), every_byte(byte)});
    const auto ids = take(generator, 2);
    return ids[0].to_string() + " " + ids[1].to_string().substr(14);
  };
  EXPECT_EQ(first_two(Uuid7Method::counter, 0),
            "017f22e2-79b0-7000-8000-000000000000 7000-8040-000000000000");
  EXPECT_EQ(first_two(Uuid7Method::counter, 0xff),
            "017f22e2-79b0-77ff-bfff-ffffffffffff 7800-803f-ffffffffffff");
  EXPECT_EQ(first_two(Uuid7Method::counter12, 0xff),
            "017f22e2-79b0-77ff-bfff-ffffffffffff 7800-bfff-ffffffffffff");
  EXPECT_EQ(first_two(Uuid7Method::sub_ms, 0xff),
            "017f22e2-79b0-7000-bfff-ffffffffffff 7001-bfff-ffffffffffff");
  EXPECT_EQ(first_two(Uuid7Method::random, 0xff),
            "017f22e2-79b0-7fff-bfff-ffffffffffff 7fff-bfff-ffffffffffff");
}

TEST(Uuid7Generator, SubMsHoldsTheFractionOfTheMillisecond) {
  PreciseTime now = at_ms(5) + PreciseTime::duration{4567};
  Uuid7Generator generator({Uuid7Method::sub_ms, following(now), every_byte(0)});
  // The example in RFC 9562, section 6.2: 0.4567 ms gives 1870.
  EXPECT_EQ(generator.next(), "00000000-0005-774e-8000-000000000000"_uuid);
  now = at_ms(5) + 750us;
  EXPECT_EQ(generator.next(), "00000000-0005-7c00-8000-000000000000"_uuid);
  now = at_ms(5) + 100us;
  EXPECT_EQ(generator.next(), "00000000-0005-7c01-8000-000000000000"_uuid);
}

TEST(Uuid7Generator, RandomFollowsTheClockAndHasNoOrder) {
  Timestamp now = at_ms(9000);
  Uuid7Generator generator({Uuid7Method::random, following(now), seeded_entropy(1)});
  EXPECT_FALSE(strictly_increasing(take(generator, 100)));
  now = at_ms(8000);
  EXPECT_EQ(generator.next().timestamp(), now);
}

TEST(Uuid7Generator, MethodsHaveNames) {
  EXPECT_EQ(from_name<Uuid7Method>("sub-ms"), Uuid7Method::sub_ms);
  EXPECT_EQ(name_of(Uuid7Method::random), "random");
  EXPECT_EQ(name_of(UlidMethod::random), "random");
}

}  // namespace
}  // namespace idmill::test
