// fmt 9 needs to come first.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include <iomanip>
#include <locale>
#include <sstream>
#include <type_traits>
#include <unordered_set>

#include "idmill/idmill.hpp"

namespace idmill {
namespace {

constexpr Uuid rfc_v7 = "017f22e2-79b0-7cc3-98c4-dc0c0c07398f"_uuid;

static_assert(sizeof(Uuid) == 16 && std::is_trivially_copyable_v<Uuid>);
static_assert(sizeof(Ulid) == 16 && std::is_trivially_copyable_v<Ulid>);
static_assert(to_ulid(rfc_v7) == "01FWHE4YDGFK1SHH6W1G60EECF"_ulid);
static_assert(rfc_v7.timestamp() == Timestamp(std::chrono::milliseconds(1645557742000)));
static_assert(!Uuid::try_parse("017f22e2-79b0-7cc3-98c4-dc0c0c07398g"));
static_assert(!Ulid::try_parse("81FWHE4YDGFK1SHH6W1G60EECF"));

TEST(Uuid, HasItsBytesInNetworkOrder) {
  EXPECT_EQ(rfc_v7.bytes(), (Bytes{0x01, 0x7f, 0x22, 0xe2, 0x79, 0xb0, 0x7c, 0xc3, 0x98, 0xc4, 0xdc,
                                   0x0c, 0x0c, 0x07, 0x39, 0x8f}));
  EXPECT_EQ(Uuid::nil().to_string(), "00000000-0000-0000-0000-000000000000");
  EXPECT_EQ(Uuid::max().to_string(), "ffffffff-ffff-ffff-ffff-ffffffffffff");
}

TEST(Uuid, IsOrderedByUnsignedBytesFromTheFirst) {
  for (std::size_t i = 0; i + 1 < 16; ++i) {
    Bytes early{};
    Bytes late{};
    early[i] = 0x01;
    late[i + 1] = 0xff;
    EXPECT_GT(Uuid(early), Uuid(late)) << i;
    EXPECT_GT(Ulid(early), Ulid(late)) << i;
    late[i] = 0x80;
    EXPECT_LT(Uuid(early), Uuid(late)) << i;
  }
}

TEST(Uuid, TellsItsVariant) {
  const auto variant_of = [](std::uint8_t byte) {
    Bytes bytes{};
    bytes[8] = byte;
    return Uuid(bytes).variant();
  };
  EXPECT_EQ(variant_of(0x7f), Variant::ncs);
  EXPECT_EQ(variant_of(0x80), Variant::rfc);
  EXPECT_EQ(variant_of(0xbf), Variant::rfc);
  EXPECT_EQ(variant_of(0xc0), Variant::microsoft);
  EXPECT_EQ(variant_of(0xdf), Variant::microsoft);
  EXPECT_EQ(variant_of(0xe0), Variant::future);
}

TEST(Uuid, HasATimeOnlyWhereTheRfcGivesItOne) {
  EXPECT_EQ("c232ab00-9414-11ec-b3c8-9f6bdeced846"_uuid.timestamp(), rfc_v7.timestamp());
  EXPECT_EQ("1ec9414c-232a-6b00-b3c8-9f6bdeced846"_uuid.timestamp(), rfc_v7.timestamp());
  EXPECT_FALSE("919108f7-52d1-4320-9bac-f847db4148a8"_uuid.timestamp());
  EXPECT_FALSE("2489e9ad-2ee2-8e00-8ec9-32d5f69181c0"_uuid.timestamp());
  EXPECT_FALSE("017f22e2-79b0-7cc3-18c4-dc0c0c07398f"_uuid.timestamp());
}

TEST(Uuid, HashSpreadsEveryByteIntoTheLowBits) {
  for (std::size_t i = 0; i < 16; ++i) {
    std::unordered_set<std::size_t> buckets;
    for (int value = 0; value < 256; ++value) {
      Bytes bytes = rfc_v7.bytes();
      bytes[i] = static_cast<std::uint8_t>(value);
      buckets.insert(std::hash<Uuid>()(Uuid(bytes)) % 256);
      EXPECT_EQ(std::hash<Uuid>()(Uuid(bytes)), std::hash<Ulid>()(Ulid(bytes)));
    }
    EXPECT_GT(buckets.size(), 128U) << i;
  }
}

struct GroupedDigits : std::numpunct<char> {
  std::string do_grouping() const override { return "\1"; }
};

TEST(Print, IsCanonicalWhateverTheLocaleAndFlags) {
  std::ostringstream out;
  out.imbue(std::locale(out.getloc(), new GroupedDigits));
  out << std::uppercase << std::showbase << rfc_v7 << std::setw(27) << to_ulid(rfc_v7);
  EXPECT_EQ(out.str(), "017f22e2-79b0-7cc3-98c4-dc0c0c07398f 01FWHE4YDGFK1SHH6W1G60EECF");
}

TEST(Print, WorksWithFmt) {
  EXPECT_EQ(fmt::format("{}|{:>27}|{}", rfc_v7, to_ulid(rfc_v7), *TypeId::make("a", rfc_v7)),
            "017f22e2-79b0-7cc3-98c4-dc0c0c07398f| 01FWHE4YDGFK1SHH6W1G60EECF|"
            "a_01fwhe4ydgfk1shh6w1g60eecf");
}

TEST(Ulid, LossyStampChangesOnlyTheVersionAndVariant) {
  const Ulid id = "01ARZ3NDEKTSV4RRFFQ69G5FAV"_ulid;
  EXPECT_EQ(to_uuid(id), "01563e3a-b5d3-d676-4c61-efb99302bd5b"_uuid);
  EXPECT_EQ(to_uuid7_lossy(id), "01563e3a-b5d3-7676-8c61-efb99302bd5b"_uuid);
  EXPECT_EQ(id.timestamp().time_since_epoch().count(), 1469922850259);
}

}  // namespace
}  // namespace idmill
