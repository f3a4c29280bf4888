#include <gtest/gtest.h>

#include <algorithm>
#include <span>
#include <thread>
#include <vector>

#include "families/samples.hpp"
#include "idmill/any_generators.hpp"
#include "support/child.hpp"

namespace idmill::test {
namespace {

using namespace std::chrono_literals;

template <class Id>
bool has_no_repeats(std::span<Id> ids) {
  std::ranges::sort(ids);
  return std::ranges::adjacent_find(ids) == ids.end();
}

template <class Id, class Make>
void fill_in_threads(std::span<Id> ids, Make make) {
  std::vector<std::jthread> threads;
  const std::size_t share = ids.size() / 4;
  for (std::size_t at = 0; at < ids.size(); at += share) {
    threads.emplace_back([=] { std::ranges::generate(ids.subspan(at, share), make); });
  }
}

TEST(AnyIds, DifferAcrossThreadsAndFork) {
  for (const auto make : {ksuid, object_id, xid}) {
    const Instant before =
        std::chrono::floor<std::chrono::seconds>(std::chrono::system_clock::now());
    EXPECT_GE(make().time(), before.time());
#ifdef _WIN32
    std::vector<AnyId> ids(2000);
    fill_in_threads(std::span(ids), make);
    EXPECT_TRUE(has_no_repeats(std::span(ids)));
#else
    const SharedArray<AnyId> ids(6000);
    const pid_t child = start_child([&] { std::ranges::generate(ids.part(0, 3), make); });
    std::ranges::generate(ids.part(1, 3), make);
    ASSERT_TRUE(succeeds(child));
    fill_in_threads(ids.part(2, 3), make);
    EXPECT_TRUE(has_no_repeats(ids.all()));
#endif
  }
}

TEST(AnyIdGenerator, CarriesWhereTheCounterWouldWrap) {
  const auto almost_full = [](std::span<std::uint8_t> bytes) {
    std::ranges::fill(bytes, 0);
    std::ranges::fill(bytes.last(3), 0xff);
    bytes.back() = 0xfe;
    return true;
  };
  AnyIdGenerator generator(Kind::object_id, {.entropy = almost_full});
  EXPECT_EQ(generator.next_at(sample_now).to_string(), "6b36ec800000000000ffffff");
  EXPECT_EQ(generator.next_at(sample_now).to_string(), "6b36ec800000000001000000");
}

TEST(AnyIdGenerator, FailsWithoutEntropyOrOutsideItsTimes) {
  std::vector<AnyId> ids(2);
  for (const Kind kind : {Kind::ksuid, Kind::object_id, Kind::xid}) {
    AnyIdGenerator starved(kind, {.entropy = [](std::span<std::uint8_t>) { return false; }});
    EXPECT_EQ(starved.try_fill(ids), Errc::entropy_failure);
    EXPECT_EQ(AnyIdGenerator(kind).try_fill_at(sample_now + 24h * 365 * 200, ids),
              Errc::time_out_of_range);
  }
  for (const Kind kind : {Kind::v7, Kind::nanoid, Kind::snowflake, Kind::cuid}) {
    EXPECT_THROW(AnyIdGenerator{kind}, Error);
  }
}

TEST(SnowflakeGenerator, PlacesTheTimeTheNodeAndTheSequence) {
  Timestamp now = sample_now;
  const auto second_id = [&](Flavor flavor) {
    now = sample_now - 1s;
    auto generator = *SnowflakeGenerator::make(5, {.flavor = flavor, .clock = [&] { return now; }});
    now = sample_now;
    generator.next();
    return generator.next();
  };
  constexpr std::uint64_t ms = 1'798'761'600'000;
  EXPECT_EQ(second_id(Flavor::twitter), (ms - 1'288'834'974'657) << 22 | 5 << 12 | 1);
  EXPECT_EQ(second_id(Flavor::discord), (ms - 1'420'070'400'000) << 22 | 5 << 12 | 1);
  EXPECT_EQ(second_id(Flavor::instagram), (ms - 1'314'220'021'721) << 23 | 5 << 10 | 1);
  EXPECT_EQ(second_id(Flavor::sonyflake), (ms - 1'409'529'600'000) / 10 << 24 | 1 << 16 | 5);
  EXPECT_TRUE(SnowflakeGenerator::make(1023));
  EXPECT_FALSE(SnowflakeGenerator::make(1024));
  EXPECT_FALSE(SnowflakeGenerator::make(0, {.flavor = Flavor::mastodon}));
  EXPECT_FALSE(SnowflakeGenerator::make(0, {.epoch = sample_now + 24h * 365 * 100}));
}

TEST(SnowflakeGenerator, ServesThreadsAndItsNodesNextGenerator) {
  std::vector<std::uint64_t> ids(20'000);
  auto shared = *SnowflakeGenerator::make(1);
  fill_in_threads(std::span(ids), [&] { return shared.next(); });
  for (int run = 0; run < 50; ++run) {
    ids.push_back((*SnowflakeGenerator::make(1)).next());
  }
  EXPECT_TRUE(has_no_repeats(std::span(ids)));
}

#ifndef _WIN32
TEST(SnowflakeGenerator, RefusesToRunInAForkedChild) {
  auto generator = *SnowflakeGenerator::make(1);
  EXPECT_TRUE(succeeds(start_child([&] {
    EXPECT_EQ(generator.try_next().error().code, Errc::invalid_argument);
    EXPECT_TRUE((*SnowflakeGenerator::make(2)).try_next());
  })));
  EXPECT_TRUE(generator.try_next());
}
#endif

TEST(SnowflakeGenerator, KeepsItsOrderOrFailsWhenTheClockStepsBack) {
  Timestamp now = sample_now - 1ms;
  auto generator = *SnowflakeGenerator::make(0, {.clock = [&] { return now; }});
  now = sample_now;
  const std::uint64_t first = generator.next();
  now -= 1h;
  for (std::uint64_t i = 1; i < 4096; ++i) {
    ASSERT_EQ(generator.next(), first + i);
  }
  EXPECT_EQ(generator.try_next().error().code, Errc::clock_moved_back);
  now = sample_now + 1ms;
  EXPECT_EQ(generator.next(), first + (1U << 22));
}

}  // namespace
}  // namespace idmill::test
