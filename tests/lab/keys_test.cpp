#include "db/lab/keys.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <set>
#include <vector>

#include "db/lab/table.hpp"

namespace idmill::db::lab {
namespace {

std::vector<std::string> values_of(std::string_view name, double rate = 10, std::uint64_t seed = 1,
                                   std::size_t count = 2000) {
  RecordStream stream(*find_key(name), rate, seed);
  std::vector<std::string> values(count);
  std::ranges::generate(values, [&] { return stream.next().value; });
  return values;
}

TEST(LabKeys, ValuesFillTheirColumnAndDependOnTheSeedAlone) {
  for (const Key& key : all_keys()) {
    if (key.column.type == Type::integer) {
      continue;
    }
    SCOPED_TRACE(key.name);
    const auto values = values_of(key.name);
    EXPECT_EQ(values.back().size(), key.column.size);
    EXPECT_EQ(std::set(values.begin(), values.end()).size(), values.size());
    EXPECT_EQ(values, values_of(key.name));
    EXPECT_NE(values, values_of(key.name, 10, 2));
  }
}

TEST(LabKeys, OnlyTimeOrderedKeysArriveInOrder) {
  for (const double rate : {10.0, 1e5, 1e8}) {
    for (const char* name : {"v7", "ulid", "ulid-text", "v7-text", "sqlserver"}) {
      EXPECT_TRUE(std::ranges::is_sorted(values_of(name, rate))) << name << " at " << rate;
    }
  }
  for (const char* name :
       {"v4", "nanoid", "v7-mysql-swap", "v7-dotnet", "v7-sqlserver-order", "bigint+v4"}) {
    EXPECT_FALSE(std::ranges::is_sorted(values_of(name))) << name;
  }
  EXPECT_TRUE(std::ranges::is_sorted(values_of("v7-unordered", 1000)));
  EXPECT_FALSE(std::ranges::is_sorted(values_of("v7-unordered", 1e5)));
}

TEST(LabKeys, PermutedKeysHoldTheBytesOfTheV7InThatOrder) {
  const std::string v7 = values_of("v7").back();
  const auto picked = [&](std::initializer_list<std::size_t> positions) {
    std::string bytes;
    for (const std::size_t position : positions) {
      bytes += v7[position];
    }
    return bytes;
  };
  EXPECT_EQ(values_of("v7-mysql-swap").back(), picked({6, 7, 4, 5, 0, 1, 2, 3}) + v7.substr(8));
  EXPECT_EQ(values_of("v7-dotnet").back(), picked({3, 2, 1, 0, 5, 4, 7, 6}) + v7.substr(8));
  EXPECT_EQ(values_of("v7-sqlserver-order").back(),
            v7.substr(10) + picked({8, 9, 7, 6, 5, 4, 3, 2, 1, 0}));
}

TEST(LabKeys, TheClockFollowsTheRate) {
  const auto values = values_of("v7-text", 4, 1, 11);
  EXPECT_EQ(Uuid::parse(values.front()).timestamp(),
            Timestamp(std::chrono::milliseconds(1'735'689'600'000)));
  EXPECT_EQ(Uuid::parse(values.back()).timestamp(),
            Timestamp(std::chrono::milliseconds(1'735'689'602'500)));
  EXPECT_THROW(values_of("v7", 1e-12), Error);
}

TEST(LabTable, NamesAreNewEachTime) {
  const Key& key = *find_key("v7");
  EXPECT_NE(Table(key, Engine::sqlite).name(), Table(key, Engine::sqlite).name());
}

TEST(LabTable, AvoidsTheUuidTypeThatWouldAlterItsValues) {
  EXPECT_EQ(Table(*find_key("ulid"), Engine::mariadb).column_type(), "BINARY(16)");
  EXPECT_EQ(Table(*find_key("ulid"), Engine::postgresql).column_type(), "uuid");
}

}  // namespace
}  // namespace idmill::db::lab
