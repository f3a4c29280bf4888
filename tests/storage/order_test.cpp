#include "idmill/order.hpp"

#include <gtest/gtest.h>

#include <map>
#include <set>
#include <vector>

namespace idmill {
namespace {

TEST(Order, LessServesAContainer) {
  const Uuid negative = "80000000-0000-0000-0000-000000000000"_uuid;
  std::set<Uuid, OrderLess> ids(OrderLess{Order::java});
  ids.insert({Uuid::nil(), Uuid::max(), negative});
  EXPECT_EQ(std::vector(ids.begin(), ids.end()), (std::vector{negative, Uuid::max(), Uuid::nil()}));
}

TEST(Order, MariadbRefusesAQuarterAndReordersNearlyAFifth) {
  std::map<MariadbFate, int> counts;
  for (int value = 0; value < 0x10000; ++value) {
    Bytes bytes{};
    bytes[6] = static_cast<std::uint8_t>(value >> 8);
    bytes[8] = static_cast<std::uint8_t>(value);
    ++counts[mariadb_fate(Uuid(bytes))];
  }
  EXPECT_EQ(counts[MariadbFate::refused], 0x10000 / 4);
  EXPECT_EQ(counts[MariadbFate::reordered], 0x5f * 0x80);
}

TEST(Order, MariadbChangesOnlyWhatItRefuses) {
  const Uuid v4 = "919108f7-52d1-4320-9bac-f847db4148a8"_uuid;
  EXPECT_EQ(mariadb_read_back(v4), v4);
  const Uuid twin = "f847db41-48a8-9bac-4320-52d1919108f7"_uuid;
  EXPECT_EQ(mariadb_read_back(twin), v4);
  EXPECT_EQ(compare(twin, v4, Order::mariadb), std::weak_ordering::equivalent);
}

}  // namespace
}  // namespace idmill
