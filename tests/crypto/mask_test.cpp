#include "idmill/mask.hpp"

#include <gtest/gtest.h>

#include <tuple>
#include <utility>

#include "idmill/generators.hpp"
#include "idmill/print.hpp"

namespace idmill {
namespace {

MaskKey counting_key() {
  return *MaskKey::from_hex("000102030405060708090a0b0c0d0e0f101112131415161718191A1B1C1D1E1F");
}

// Users publish masked ids: these values may never change.
TEST(Mask, GivesTheReleasedValuesForV7) {
  for (const auto& [context, id, masked] : std::to_array<std::tuple<const char*, Uuid, Uuid>>({
           {"", "017f22e2-79b0-7cc3-98c4-dc0c0c07398f"_uuid,
            "7be0b2c5-03b6-4ffa-8ffb-5063b2acc1c7"_uuid},
           {"", "017f22e2-79b0-7cc3-98c4-dc0c0c073990"_uuid,
            "1bfcf619-6f8d-47e6-be90-a86f70d174f9"_uuid},
           {"", "01926f3a-7c2b-7d4e-9a1f-3b5c8d2e6f10"_uuid,
            "5c10380c-d5d1-40a4-852b-104193790c70"_uuid},
           {"orders", "017f22e2-79b0-7cc3-98c4-dc0c0c07398f"_uuid,
            "38540edf-6607-4fd4-958a-8d4abf039203"_uuid},
           {"orders", "017f22e2-79b0-7cc3-98c4-dc0c0c073990"_uuid,
            "4b26a718-6064-40c9-a025-cb3cd5bb6960"_uuid},
           {"orders", "01926f3a-7c2b-7d4e-9a1f-3b5c8d2e6f10"_uuid,
            "e2d0c69a-087e-4f33-885f-2e27c0039eb6"_uuid},
       })) {
    Masker masker(counting_key(), context);
    EXPECT_EQ(*masker.mask(id), masked);
    EXPECT_EQ(*masker.unmask(masked), id);
  }
}

TEST(Mask, GivesTheReleasedValuesForIntegers) {
  for (const auto& [context, id, masked] :
       std::to_array<std::tuple<const char*, std::int64_t, Uuid>>({
           {"", 0, "5ccb5482-45ed-4343-a9bb-b4197939e00f"_uuid},
           {"", 1042, "27554328-b57f-4702-a3e5-b9131b641238"_uuid},
           {"", 1043, "d860e6df-5f87-45a7-bf98-2aab266e898b"_uuid},
           {"", 9223372036854775807, "3683b04f-0c9c-43a5-bd5b-086d0db327fd"_uuid},
           {"orders", 0, "5b8a9eba-8851-41af-898b-275ca89a9da8"_uuid},
           {"orders", 1042, "04040add-44cc-4d0d-b0ba-85df89e53c12"_uuid},
           {"orders", 1043, "dc68b592-f651-45f7-a821-c22a99faea47"_uuid},
           {"orders", 9223372036854775807, "a3329623-5523-469e-aeff-ea0cc78be543"_uuid},
       })) {
    Masker masker(counting_key(), context);
    EXPECT_EQ(*masker.mask_integer(id), masked);
    EXPECT_EQ(*masker.unmask_integer(masked), id);
  }
}

TEST(Mask, HidesOrderAndReverses) {
  Masker masker(counting_key());
  Uuid7Generator generator({.clock = [] { return Timestamp(); }, .entropy = seeded_entropy(1)});
  int rises = 0;
  Uuid last;
  for (int i = 0; i < 1000; ++i) {
    const Uuid id = generator.next();
    const Uuid masked = *masker.mask(id);
    ASSERT_EQ(masked.version(), 4);
    ASSERT_EQ(masked.variant(), Variant::rfc);
    ASSERT_EQ(*masker.unmask(masked), id);
    rises += masked > std::exchange(last, masked) ? 1 : 0;
  }
  EXPECT_NEAR(rises, 500, 50);
}

TEST(Mask, AnIntegerExposesAWrongKeyOrContext) {
  Masker masker(counting_key(), "orders");
  Masker other_context(counting_key(), "Orders");
  Masker other_key(MaskKey({}), "orders");
  for (std::int64_t id = 0; id < 100; ++id) {
    const Uuid masked = *masker.mask_integer(id);
    EXPECT_EQ(other_context.unmask_integer(masked).error().code, Errc::wrong_key);
    EXPECT_EQ(other_key.unmask_integer(masked).error().code, Errc::wrong_key);
  }
}

TEST(Mask, RefusesWhatItCannotReverse) {
  Masker masker(counting_key());
  EXPECT_EQ(masker.mask_integer(-1).error().code, Errc::invalid_argument);
  for (const Uuid id :
       {Uuid::nil(), "c232ab00-9414-11ec-b3c8-9f6bdeced846"_uuid,
        "017f22e2-79b0-7cc3-18c4-dc0c0c07398f"_uuid, "919108f7-52d1-4320-cbac-f847db4148a8"_uuid}) {
    EXPECT_EQ(masker.mask(id).error().code, Errc::wrong_version);
    EXPECT_EQ(masker.unmask(id).error().code, Errc::wrong_version);
    EXPECT_EQ(masker.unmask_integer(id).error().code, Errc::wrong_version);
  }
  for (const std::string& text :
       {std::string(63, 'a'), std::string(65, 'a'), std::string(64, 'g')}) {
    EXPECT_EQ(MaskKey::from_hex(text).error().code, Errc::invalid_argument);
  }
}

}  // namespace
}  // namespace idmill
