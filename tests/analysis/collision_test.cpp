// tests/cli/test_collision.py compares the figures with exact arithmetic.

#include "idmill/collision.hpp"

#include <gtest/gtest.h>

#include <bit>
#include <cmath>
#include <limits>
#include <random>

#include "idmill/generators.hpp"

namespace idmill {
namespace {

TEST(Collision, MatchesKnownValues) {
  EXPECT_NEAR(*collision_probability(*id_space(Kind::v7), 1000), 2.6e-17, 0.05e-17);
  EXPECT_NEAR(*collision_probability(*id_space(Kind::ulid), 1000), 4.1e-19, 0.05e-19);
  EXPECT_NEAR(*collision_count(*id_space(Kind::v4), 0.5) / 0x1p61, 1.1774, 0.0001);
  EXPECT_EQ(id_space(Kind::nanoid)->bits, 126);
  EXPECT_EQ(*collision_count({std::log2(365.0)}, 0.5), 23);
  EXPECT_EQ(*collision_count({std::log2(365.0)}, 1), 366);
}

TEST(Collision, HasExactEdges) {
  EXPECT_EQ(*collision_probability({8}, 0), 0);
  EXPECT_EQ(*collision_probability({8}, 1), 0);
  EXPECT_EQ(*collision_probability({0}, 2), 1);
  EXPECT_EQ(*collision_probability({2}, 5), 1);
  EXPECT_EQ(*collision_probability({122}, 1e308), 1);
  EXPECT_EQ(*collision_count({122}, 1e-300), 2);
}

TEST(Collision, CountIsTheLeastThatReachesTheProbability) {
  for (const double bits : {10.0, 26.5, 48.0, 74.0}) {
    for (const double probability : {1e-15, 1e-9, 1e-3, 0.5, 0.999}) {
      const double count = *collision_count({bits}, probability);
      EXPECT_GE(*collision_probability({bits}, count), probability);
      EXPECT_LT(*collision_probability({bits}, count - 1), probability);
    }
  }
}

TEST(Collision, RateMatchesASimulation) {
  constexpr int trials = 4000;
  constexpr int milliseconds = 100;
  constexpr double per_millisecond = 0.6;
  const IdSpace space{5, true};
  std::mt19937_64 random(1);
  std::poisson_distribution<int> arrivals(per_millisecond);
  const auto collides = [&] {
    std::uint32_t seen = 0;
    const int count = arrivals(random);
    for (int i = 0; i < count; ++i) {
      seen |= 1U << (random() % 32);
    }
    return std::popcount(seen) < count;
  };
  double collided = 0;
  for (int trial = 0; trial < trials; ++trial) {
    bool any = false;
    for (int i = 0; i < milliseconds; ++i) {
      any = any || collides();
    }
    collided += any ? 1 : 0;
  }
  EXPECT_NEAR(*collision_probability(space, milliseconds * per_millisecond, per_millisecond * 1000),
              collided / trials, 0.03);
}

TEST(Collision, MethodsHaveTheBitsThatTheGeneratorsVary) {
  const std::vector<CollisionRow> methods = uuid7_method_spaces();
  ASSERT_EQ(methods.size(), names<Uuid7Method>.size());
  for (std::size_t i = 0; i < methods.size(); ++i) {
    const auto first_id = [&](std::uint64_t seed) {
      Uuid7Generator generator({.method = static_cast<Uuid7Method>(i),
                                .clock = [] { return Timestamp{std::chrono::hours{1}}; },
                                .entropy = seeded_entropy(seed)});
      return detail::words_of(generator.next().bytes());
    };
    const detail::Words base = first_id(0);
    detail::Words varied;
    for (std::uint64_t seed = 1; seed < 40; ++seed) {
      const detail::Words other = first_id(seed);
      varied = {varied.high | (other.high ^ base.high), varied.low | (other.low ^ base.low)};
    }
    EXPECT_EQ(methods[i].name, names<Uuid7Method>[i]);
    EXPECT_EQ(methods[i].space.bits, std::popcount(varied.high) + std::popcount(varied.low));
  }
}

TEST(Collision, RefusesWhatHasNoAnswer) {
  constexpr double nan = std::numeric_limits<double>::quiet_NaN();
  for (const double bad : {-1.0, nan, std::numeric_limits<double>::infinity()}) {
    EXPECT_EQ(collision_probability({bad}, 5).error().code, Errc::invalid_argument);
    EXPECT_EQ(collision_probability({64}, bad).error().code, Errc::invalid_argument);
    EXPECT_EQ(collision_probability({64}, 5, bad).error().code, Errc::invalid_argument);
    EXPECT_EQ(collision_count({64}, bad).error().code, Errc::invalid_argument);
  }
  EXPECT_EQ(collision_count({5000}, 0.5).error().code, Errc::value_too_large);
  EXPECT_EQ(collision_count({74, true}, 1, 1000).error().code, Errc::invalid_argument);
  EXPECT_EQ(nanoid_length_for(10, 0.5, 1).error().code, Errc::invalid_argument);
  EXPECT_EQ(id_space(Kind::v5).error().code, Errc::invalid_argument);
}

}  // namespace
}  // namespace idmill
