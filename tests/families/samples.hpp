#pragma once

// Ids that each family's own library made, with the time and the bytes that it reported.

#include <array>
#include <chrono>
#include <cstdint>
#include <string_view>

#include "idmill/any_id.hpp"

namespace idmill::test {

/// 2027-01-01.
inline constexpr Timestamp sample_now{std::chrono::milliseconds{1'798'761'600'000}};

struct FamilySample {
  KindSpec spec;
  std::string_view text;
  /// 0 for a kind that holds no time.
  std::int64_t unix_ms = 0;
  std::string_view hex{};
};

inline constexpr auto family_samples = std::to_array<FamilySample>({
    // segmentio/ksuid 1.0.4 and rs/xid 1.6.0
    {{Kind::ksuid},
     "348RXYBrImpeSdNJgW70OZ6jmC8",
     1'760'593'252'000,
     "157e37643e1ec0c227a9f4e3612fc90f1f6cee48"},
    {{Kind::xid}, "d3o8ap1ksduf176fsno0", 1'760'593'252'000, "68f0856434e37cf09ccfe5f0"},
    // npm's bson, cuid, @paralleldrive/cuid2 and @firebase/database
    {{Kind::object_id}, "68f0855cbf37c9c0599df618", 1'760'593'244'000, "68f0855cbf37c9c0599df618"},
    {{Kind::cuid}, "cmgszrdgi00dv3i7dhu5k2vwh", 1'760'593'244'130},
    {{Kind::cuid2}, "sx9trq3gznza11cf9kv967bv"},
    {{Kind::push_id}, "-ObfXDzXcgBd_Upykoh8", 1'760'593'244'130},
    // tsidpy 1.1.5
    {{Kind::tsid}, "0P5T7MYA8NSK2", 1'768'377'648'722, "0b1747a7948ae662"},
    // bwmarrin/snowflake, @sapphire/snowflake and sony/sonyflake 1.2.0
    {{Kind::snowflake, Flavor::twitter}, "2136925232148394040", 1'798'317'652'152},
    {{Kind::snowflake, Flavor::discord}, "1428256327225840115", 1'760'593'244'130},
    {{Kind::snowflake, Flavor::sonyflake}, "652278112929907201", 1'798'317'652'150},
    // These two have no library: each follows its owner's published SQL.
    {{Kind::snowflake, Flavor::instagram}, "3744449984487290761", 1'760'593'244'130},
    {{Kind::snowflake, Flavor::mastodon}, "115382238847344914", 1'760'593'244'130},
});

inline PreciseTime sample_time(const FamilySample& sample) {
  return Timestamp(std::chrono::milliseconds(sample.unix_ms));
}

}  // namespace idmill::test
