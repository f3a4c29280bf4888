#include "idmill/build.hpp"

#include <gtest/gtest.h>

#include "idmill/print.hpp"

namespace idmill {
namespace {

constexpr Timestamp rfc_time{std::chrono::milliseconds(1645557742000)};
constexpr Node rfc_node{0x9f, 0x6b, 0xde, 0xce, 0xd8, 0x46};

TEST(Build, GivesTheExamplesOfRfc9562) {
  EXPECT_EQ(*make_uuid1(rfc_time, 0x33c8, rfc_node), "c232ab00-9414-11ec-b3c8-9f6bdeced846"_uuid);
  EXPECT_EQ(*make_uuid6(rfc_time, 0x33c8, rfc_node), "1ec9414c-232a-6b00-b3c8-9f6bdeced846"_uuid);
  EXPECT_EQ(make_uuid4("919108f752d133205bacf847db4148a8"_uuid.bytes()),
            "919108f7-52d1-4320-9bac-f847db4148a8"_uuid);
  EXPECT_EQ(*make_uuid7(rfc_time, "ffffffffffff0cc318c4dc0c0c07398f"_uuid.bytes()),
            "017f22e2-79b0-7cc3-98c4-dc0c0c07398f"_uuid);
  EXPECT_EQ(make_uuid8("2489e9ad2ee20e000ec932d5f69181c0"_uuid.bytes()),
            "2489e9ad-2ee2-8e00-8ec9-32d5f69181c0"_uuid);
}

TEST(Build, TakesExactly48BitsOfTime) {
  constexpr std::chrono::milliseconds one(1);
  for (const Timestamp time : {Timestamp(), max_timestamp}) {
    EXPECT_EQ(make_uuid7(time, {})->timestamp(), time);
    EXPECT_EQ(make_ulid(time, Uuid::max().bytes())->timestamp(), time);
  }
  for (const Timestamp time : {Timestamp(-one), max_timestamp + one}) {
    EXPECT_EQ(make_uuid7(time, {}).error().code, Errc::time_out_of_range);
    EXPECT_EQ(make_ulid(time, {}).error().code, Errc::time_out_of_range);
  }
}

TEST(Build, TakesExactly60BitsOfGregorianTime) {
  constexpr PreciseTime::duration tick(1);
  const PreciseTime first = std::chrono::sys_days(std::chrono::year(1582) / 10 / 15);
  const PreciseTime last = first + tick * ((std::int64_t{1} << 60) - 1);
  for (const auto make : {make_uuid1, make_uuid6}) {
    EXPECT_EQ(make(first, 0xffff, {})->precise_time(), first);
    EXPECT_EQ(make(last, 0, {})->precise_time(), last);
    EXPECT_EQ(make(first - tick, 0, {}).error().code, Errc::time_out_of_range);
    EXPECT_EQ(make(last + tick, 0, {}).error().code, Errc::time_out_of_range);
    EXPECT_EQ(make(PreciseTime(-tick), 0, {})->timestamp(),
              Timestamp(std::chrono::milliseconds(-1)));
  }
}

TEST(Build, TurnsV1IntoV6AndBack) {
  const Uuid v1 = "10dda1e1-b54d-11ef-9234-030000000001"_uuid;
  const Uuid v6 = "1efb54d1-0dda-61e1-9234-030000000001"_uuid;
  EXPECT_EQ(*to_uuid6(v1), v6);
  EXPECT_EQ(*to_uuid1(v6), v1);
  EXPECT_EQ(*to_uuid6(v6), v6);
  for (const Uuid other :
       {"919108f7-52d1-4320-9bac-f847db4148a8"_uuid, "017f22e2-79b0-7cc3-98c4-dc0c0c07398f"_uuid,
        "10dda1e1-b54d-11ef-c234-030000000001"_uuid}) {
    EXPECT_EQ(to_uuid6(other).error().code, Errc::wrong_version);
    EXPECT_THROW((void)to_uuid1(other).value(), Error);
  }
}

}  // namespace
}  // namespace idmill
