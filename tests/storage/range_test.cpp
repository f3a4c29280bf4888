#include "idmill/range.hpp"

#include <gtest/gtest.h>

#include "idmill/build.hpp"
#include "idmill/layout.hpp"
#include "storage/random_ids.hpp"

namespace idmill {
namespace {

constexpr std::chrono::milliseconds one_ms{1};
constexpr Timestamp range_time{std::chrono::milliseconds{0x017f22e279b0}};

TEST(Range, BoundsAreValidIds) {
  EXPECT_EQ(*least_id_at(range_time), "017f22e2-79b0-7000-8000-000000000000"_uuid);
  EXPECT_EQ(*least_id_at(range_time, Kind::ulid), "017f22e2-79b0-0000-0000-000000000000"_uuid);
  EXPECT_EQ(*least_id_at(range_time, Kind::sqlserver), "00000000-0000-8000-8000-017f22e279b0"_uuid);
}

TEST(Range, HoldsItsFirstMillisecondAndNotItsLast) {
  std::vector<Uuid> tails = test::arbitrary_ids(200);
  tails.insert(tails.end(), {Uuid::nil(), Uuid::max()});
  const auto holds = [](Kind kind, const Uuid& id, Order order) {
    const IdRange range = *id_range(range_time, range_time + one_ms, kind);
    return std::is_gteq(compare(id, range.first, order)) && OrderLess{order}(id, range.second);
  };
  for (const Uuid& tail : tails) {
    for (const Timestamp time : {range_time - one_ms, range_time, range_time + one_ms}) {
      const bool inside = time == range_time;
      const Uuid v7 = *make_uuid7(time, tail.bytes());
      ASSERT_EQ(holds(Kind::v7, v7, Order::bytes), inside);
      ASSERT_EQ(holds(Kind::v7, v7, Order::mariadb), inside);
      ASSERT_EQ(holds(Kind::ulid, to_uuid(*make_ulid(time, tail.bytes())), Order::bytes), inside);
      ASSERT_EQ(holds(Kind::sqlserver, *apply_layout(v7, Layout::sqlserver), Order::sqlserver),
                inside);
    }
  }
}

TEST(Range, RefusesWhatHasNoRange) {
  for (const Kind kind : {Kind::v7, Kind::ulid, Kind::sqlserver}) {
    EXPECT_TRUE(id_range(Timestamp{}, max_timestamp, kind));
    EXPECT_EQ(id_range(Timestamp{} - one_ms, range_time, kind).error().code,
              Errc::time_out_of_range);
    EXPECT_EQ(id_range(range_time, max_timestamp + one_ms, kind).error().code,
              Errc::time_out_of_range);
    EXPECT_EQ(id_range(range_time, range_time - one_ms, kind).error().code, Errc::invalid_argument);
  }
  EXPECT_EQ(least_id_at(range_time, Kind::v4).error().code, Errc::invalid_argument);
}

TEST(Range, SqlRefusesNamesThatAreNotText) {
  const IdRange range = *id_range(range_time, range_time);
  using std::string_view;
  for (const string_view name :
       {string_view(), string_view("a\0b", 3), string_view("\x1b[2J"), string_view("\xff")}) {
    EXPECT_EQ(range_sql(range, Storage::postgresql_uuid, name).error().code,
              Errc::invalid_argument);
  }
}

}  // namespace
}  // namespace idmill
