#include <gtest/gtest.h>

#include "support/generation.hpp"
#include "support/live_generators.hpp"

namespace idmill::test {
namespace {

class LiveTime : public testing::TestWithParam<LiveGenerator> {
 protected:
  /// How many calls gave an id whose time is not between the readings around the call.
  static std::size_t untrue_calls(std::size_t calls, std::size_t batch) {
    const LiveGenerator generator = GetParam();
    std::vector<Uuid> ids(batch);
    std::size_t untrue = 0;
    for (std::size_t call = 0; call < calls; ++call) {
      const Timestamp before = real_ms();
      generator.make(ids);
      const Timestamp after = real_ms();
      const bool good = generator.time_of(ids.front()) >= before &&
                        generator.time_of(ids.back()) <= after && strictly_increasing(ids);
      untrue += good ? 0 : 1;
    }
    return untrue;
  }
};

INSTANTIATE_TEST_SUITE_P(Each, LiveTime,
                         testing::ValuesIn(ordered_generators.begin(), ordered_generators.end()),
                         testing::PrintToStringParamName());

TEST_P(LiveTime, OfOneIdLiesBetweenTwoReadings) {
  EXPECT_EQ(untrue_calls(quick_or_long(100'000, 60'000'000), 1), 0);
}

TEST_P(LiveTime, OfABatchLiesBetweenTwoReadings) {
  EXPECT_EQ(untrue_calls(quick_or_long(100, 20'000), 1000), 0);
  EXPECT_EQ(untrue_calls(quick_or_long(1, 20), quick_or_long(100'000, 3'000'000)), 0);
}

TEST_P(LiveTime, StaysTrueAmongOtherThreads) {
  const BusyThreads others(2, [generator = GetParam()] {
    std::array<Uuid, 600> ids;
    generator.fill(ids);
    generator.one();
  });
  EXPECT_EQ(untrue_calls(quick_or_long(2000, 1'000'000), 1), 0);
}

TEST_P(LiveTime, IsNotStaleAfterASleep) {
  warm_up();
  for (int microseconds = 0; microseconds < 1200; microseconds += 50) {
    std::this_thread::sleep_for(std::chrono::microseconds{microseconds});
    EXPECT_EQ(untrue_calls(1, 1), 0);
  }
}

}  // namespace
}  // namespace idmill::test
