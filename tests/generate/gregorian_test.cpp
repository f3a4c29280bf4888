#include "generate/gregorian.hpp"

#include <gtest/gtest.h>

#include <tuple>
#include <vector>

#include "idmill/build.hpp"
#include "idmill/generate.hpp"
#include "support/generation.hpp"

namespace idmill::test {
namespace {

using namespace std::chrono_literals;

std::string origin_of(const Uuid& id) { return id.to_string().substr(19); }

TEST(GregorianGenerator, GivesTheExamplesOfRfc9562) {
  const GregorianOptions options{frozen_at(at_ms(1'645'557'742'000)),
                                 scripted({0x33, 0xc8, 0x9f, 0x6b, 0xde, 0xce, 0xd8, 0x46})};
  EXPECT_EQ(Uuid1Generator(options).next(), "c232ab00-9414-11ec-b3c8-9f6bdeced846"_uuid);
  EXPECT_EQ(Uuid6Generator(options).next(), "1ec9414c-232a-6b00-b3c8-9f6bdeced846"_uuid);
}

TEST(GregorianGenerator, NodeIsAlwaysMulticast) {
  Uuid1Generator generator({.entropy = every_byte(0)});
  EXPECT_EQ(origin_of(generator.next()), "8000-010000000000");
  EXPECT_EQ(origin_of(generator.next_at(at_ms(0))), "8000-010000000000");
}

TEST(GregorianGenerator, IncreasesWhenTheClockStopsOrStepsBack) {
  Timestamp now = at_ms(9'000'000);
  Uuid6Generator generator({.clock = following(now)});
  auto ids = take(generator, 25'000);
  now -= 1h;
  ids.push_back(generator.next());
  EXPECT_TRUE(strictly_increasing(ids));
  EXPECT_EQ(ids.back().precise_time(), at_ms(9'000'000) + 2500us);
  EXPECT_EQ(origin_of(ids.back()), origin_of(ids.front()));
}

TEST(GregorianGenerator, FollowsTheClockTo100NsBefore1970Too) {
  for (const std::int64_t ticks : {-123'456'789, -1, 0, 9'999, 123'456'789}) {
    const PreciseTime time{PreciseTime::duration{ticks}};
    EXPECT_EQ(Uuid1Generator({.clock = frozen_at(time)}).next().precise_time(), time);
    EXPECT_EQ(uuid6_at(time).precise_time(), time);
  }
}

TEST(GregorianGenerator, NeverWrapsPastTheLastTime) {
  const PreciseTime last = detail::gregorian_epoch + PreciseTime::duration{(1LL << 60) - 1};
  Uuid6Generator generator({.clock = frozen_at(last)});
  EXPECT_EQ(generator.next().precise_time(), last);
  EXPECT_EQ(error_of([&] { generator.next(); }), Errc::time_out_of_range);
  EXPECT_EQ(uuid1_at(detail::gregorian_epoch).precise_time(), detail::gregorian_epoch);
  EXPECT_EQ(error_of([] { uuid1_at(detail::gregorian_epoch - 1us); }), Errc::time_out_of_range);
}

TEST(GregorianSequence, ShortcutGivesWhatFillWouldOrNothing) {
  constexpr auto v6 = detail::GregorianVersion::v6;
  constexpr PreciseTime::duration tick{1};
  const PreciseTime start = at_ms(9'000'000);
  const PreciseTime last = detail::last_gregorian_time;
  for (const auto& [before, now, takes_shortcut] :
       std::vector<std::tuple<PreciseTime, PreciseTime, bool>>{
           {start, start, true},
           {start, start + 500us, true},
           {start + 500us, start, true},
           {start, start + 1ms - tick, true},
           {start + 1ms - tick, start + 1ms - tick, false},
           {start, start + 1ms, false},
           {start, start - tick, false},
           {start, PreciseTime::max(), false},
           {last - tick, last, true},
           {last, last, false}}) {
    PreciseTime clock = before;
    detail::Sources sources({}, [&] { return Instant(clock); });
    detail::GregorianSequence sequence;
    Uuid expected;
    EXPECT_FALSE(sequence.next_in_millisecond(v6, now, 0));
    ASSERT_EQ(sequence.fill(v6, sources, {&expected, 1}), Errc::ok);
    EXPECT_FALSE(sequence.next_in_millisecond(v6, now, detail::entropy_epoch() + 1));

    detail::GregorianSequence twin = sequence;
    const auto id = sequence.next_in_millisecond(v6, now, detail::entropy_epoch());
    ASSERT_EQ(id.has_value(), takes_shortcut) << (now - before).count();
    if (id) {
      clock = now;
      ASSERT_EQ(twin.fill(v6, sources, {&expected, 1}), Errc::ok);
      EXPECT_EQ(id, expected);
      EXPECT_NE(sequence.next_in_millisecond(v6, now, detail::entropy_epoch()), id);
    }
  }
}

TEST(GregorianGenerator, TakesANewNodeAfterAReseed) {
  Uuid1Generator generator;
  const Uuid own = generator.next();
  const Uuid shared = uuid1();
  reseed();
  EXPECT_NE(origin_of(generator.next()), origin_of(own));
  EXPECT_NE(origin_of(uuid1()), origin_of(shared));
}

TEST(GregorianGenerator, OneBatchAtAGivenTimeIsDistinctWhateverTheEntropy) {
  std::vector<Uuid> ids(1000);
  Uuid1Generator({.entropy = every_byte(0xff)}).fill_at(at_ms(1'704'067'200'000), ids);
  EXPECT_EQ(count_duplicates(ids), 0);
}

}  // namespace
}  // namespace idmill::test
