#include "idmill/layout.hpp"

#include <gtest/gtest.h>

#include "idmill/order.hpp"
#include "idmill/ulid.hpp"
#include "storage/random_ids.hpp"

namespace idmill {
namespace {

TEST(Layout, MatchesKnownValues) {
  struct Case {
    Layout layout;
    Uuid stored;
  };
  const Uuid v7 = "017f22e2-79b0-7cc3-98c4-dc0c0c07398f"_uuid;
  for (const auto& [layout, stored] : {
           Case{Layout::rfc, v7},
           Case{Layout::dotnet, "e2227f01b079c37c98c4dc0c0c07398f"_uuid},
           Case{Layout::mysql_swap, "7cc379b0017f22e298c4dc0c0c07398f"_uuid},
           Case{Layout::sqlserver, "8f39070c-0cdc-848c-b30d-017f22e279b0"_uuid},
       }) {
    EXPECT_EQ(*apply_layout(v7, layout), stored) << name_of(layout);
    EXPECT_EQ(*undo_layout(stored, layout), v7) << name_of(layout);
  }
  EXPECT_EQ(*apply_layout("01926f3a-7c2b-7d4e-9a1f-3b5c8d2e6f10"_uuid, Layout::sqlserver),
            "106f2e8d-5c3b-8fa1-b539-01926f3a7c2b"_uuid);
}

TEST(Layout, ByteOrdersReverseForAnyValue) {
  for (const Uuid& id : test::arbitrary_ids(1000)) {
    for (const Layout layout : {Layout::dotnet, Layout::mysql_swap}) {
      ASSERT_EQ(*undo_layout(*apply_layout(id, layout), layout), id);
    }
  }
}

TEST(Layout, SqlServerMakesAV8ThatReverses) {
  for (const Uuid& bits : test::arbitrary_ids(1000)) {
    const Uuid v7 = to_uuid7_lossy(to_ulid(bits));
    const Uuid stored = *apply_layout(v7, Layout::sqlserver);
    ASSERT_EQ(stored.version(), 8);
    ASSERT_EQ(stored.variant(), Variant::rfc);
    ASSERT_EQ(*undo_layout(stored, Layout::sqlserver), v7);
  }
}

TEST(Layout, SqlServerKeepsTheOrderWhicheverBitDecides) {
  for (const Uuid& bits : test::arbitrary_ids(50)) {
    const Uuid a = to_uuid7_lossy(to_ulid(bits));
    for (std::size_t bit = 0; bit < 128; ++bit) {
      // Flipping every later bit too makes them all argue for the wrong order somewhere.
      Bytes other = a.bytes();
      for (std::size_t later = bit; later < 128; ++later) {
        other[later / 8] ^= static_cast<std::uint8_t>(0x80U >> (later % 8));
      }
      const Uuid b = to_uuid7_lossy(Ulid(other));
      ASSERT_EQ(compare(*apply_layout(a, Layout::sqlserver), *apply_layout(b, Layout::sqlserver),
                        Order::sqlserver),
                a <=> b)
          << bit;
    }
  }
}

TEST(Layout, SqlServerRefusesOtherVersionsAndVariants) {
  for (const Uuid& id :
       {Uuid::nil(), Uuid::max(), "919108f7-52d1-4320-9bac-f847db4148a8"_uuid,
        "017f22e2-79b0-7cc3-18c4-dc0c0c07398f"_uuid, "8f39070c-0cdc-848c-f30d-017f22e279b0"_uuid}) {
    EXPECT_EQ(apply_layout(id, Layout::sqlserver).error().code, Errc::wrong_version);
    EXPECT_EQ(undo_layout(id, Layout::sqlserver).error().code, Errc::wrong_version);
  }
}

}  // namespace
}  // namespace idmill
