#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>
#include <functional>
#include <memory>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "idmill/alphabet.hpp"
#include "idmill/error.hpp"
#include "idmill/form.hpp"
#include "idmill/idmill.h"

namespace {

using testing::HasSubstr;

constexpr std::string_view v7_text = "017f22e2-79b0-7cc3-98c4-dc0c0c07398f";
constexpr std::string_view v7_as_ulid = "01FWHE4YDGFK1SHH6W1G60EECF";
constexpr std::int64_t v7_unix_ms = 1'645'557'742'000;
constexpr std::string_view mask_key =
    "000102030405060708090a0b0c0d0e0f101112131415161718191a1b1c1d1e1f";

idmill_id id_from(std::string_view text) {
  idmill_id id{};
  EXPECT_EQ(idmill_parse_uuid(text.data(), text.size(), &id, nullptr), IDMILL_OK);
  return id;
}

std::string text_from(const idmill_id& id) {
  std::array<char, IDMILL_UUID_TEXT_SIZE> text{};
  EXPECT_EQ(idmill_format_uuid(&id, text.data(), text.size()), IDMILL_OK);
  return text.data();
}

auto masker_for(std::string_view context) {
  idmill_masker* masker = nullptr;
  EXPECT_EQ(idmill_masker_new(mask_key.data(), mask_key.size(), context.data(), context.size(),
                              &masker, nullptr),
            IDMILL_OK);
  return std::unique_ptr<idmill_masker, void (*)(idmill_masker*)>(masker, idmill_masker_free);
}

TEST(CInterface, StatusesAreTheLibrarysCodes) {
  using enum idmill::Errc;
  const std::vector<std::pair<idmill_status, idmill::Errc>> pairs{
      {IDMILL_OK, ok},
      {IDMILL_INVALID_LENGTH, invalid_length},
      {IDMILL_INVALID_CHARACTER, invalid_character},
      {IDMILL_VALUE_TOO_LARGE, value_too_large},
      {IDMILL_INVALID_PREFIX, invalid_prefix},
      {IDMILL_INVALID_ALPHABET, invalid_alphabet},
      {IDMILL_INVALID_ARGUMENT, invalid_argument},
      {IDMILL_WRONG_VERSION, wrong_version},
      {IDMILL_TIME_OUT_OF_RANGE, time_out_of_range},
      {IDMILL_OVERFLOW, overflow},
      {IDMILL_ENTROPY_FAILURE, entropy_failure},
      {IDMILL_CRYPTO_FAILURE, crypto_failure},
      {IDMILL_WRONG_KEY, wrong_key}};
  for (const auto& [status, code] : pairs) {
    EXPECT_EQ(static_cast<int>(status), static_cast<int>(code));
    EXPECT_STREQ(idmill_status_text(status), idmill::describe(code));
  }
  EXPECT_THAT(idmill_status_text(IDMILL_BUFFER_TOO_SMALL), HasSubstr("buffer"));
}

TEST(CInterface, SingleAndFilledIdsIncreaseTogether) {
  for (const auto& [one, fill] :
       {std::pair(&idmill_uuid7, &idmill_fill_uuid7), std::pair(&idmill_ulid, &idmill_fill_ulid)}) {
    std::vector<idmill_id> ids(602);
    ASSERT_EQ(one(&ids.front()), IDMILL_OK);
    idmill_reseed();
    ASSERT_EQ(fill(&ids[1], 600), IDMILL_OK);
    EXPECT_EQ(text_from(ids.back()), "00000000-0000-0000-0000-000000000000");
    ASSERT_EQ(one(&ids.back()), IDMILL_OK);
    EXPECT_EQ(std::ranges::adjacent_find(ids, std::greater_equal{}, text_from), ids.end());
    EXPECT_EQ(fill(nullptr, 0), IDMILL_OK);
  }
}

TEST(CInterface, MakesDistinctV4s) {
  std::vector<idmill_id> ids(300);
  ASSERT_EQ(idmill_uuid4(&ids.back()), IDMILL_OK);
  ASSERT_EQ(idmill_fill_uuid4(ids.data(), ids.size() - 1), IDMILL_OK);
  std::set<std::string> texts;
  for (const idmill_id& id : ids) {
    EXPECT_EQ(idmill_uuid_version(&id), 4);
    texts.insert(text_from(id));
  }
  EXPECT_EQ(texts.size(), ids.size());
}

TEST(CInterface, MakesTheV5OfRfc9562) {
  const idmill_id dns = id_from("6ba7b810-9dad-11d1-80b4-00c04fd430c8");
  idmill_id id{};
  ASSERT_EQ(idmill_uuid5(&dns, "www.example.com", 15, &id), IDMILL_OK);
  EXPECT_EQ(text_from(id), "2ed6657d-e927-568b-95e1-2665a8aea6a2");
}

TEST(CInterface, KeepsATimeOrRefusesIt) {
  constexpr std::int64_t last = (std::int64_t{1} << 48) - 1;
  for (const auto make : {idmill_uuid7_at, idmill_ulid_at, idmill_uuid7_floor, idmill_ulid_floor}) {
    idmill_id id{};
    for (const std::int64_t time : {std::int64_t{0}, v7_unix_ms, last}) {
      std::int64_t kept = -1;
      ASSERT_EQ(make(time, &id), IDMILL_OK);
      ASSERT_EQ(idmill_ulid_time(&id, &kept), IDMILL_OK);
      EXPECT_EQ(kept, time);
    }
    for (const std::int64_t time : {std::int64_t{-1}, last + 1, INT64_MIN, INT64_MAX}) {
      EXPECT_EQ(make(time, &id), IDMILL_TIME_OUT_OF_RANGE);
    }
  }
}

TEST(CInterface, ReadsTimesOnlyWhereAUuidHasOne) {
  for (const std::string_view text : {v7_text, {"c232ab00-9414-11ec-b3c8-9f6bdeced846"}}) {
    const idmill_id id = id_from(text);
    std::int64_t time = 0;
    EXPECT_EQ(idmill_uuid_time(&id, &time), IDMILL_OK);
    EXPECT_EQ(time, v7_unix_ms);
  }
  const idmill_id other_variant = id_from("017f22e2-79b0-7cc3-c8c4-dc0c0c07398f");
  std::int64_t time = 0;
  EXPECT_EQ(idmill_uuid_version(&other_variant), 0);
  EXPECT_EQ(idmill_uuid_time(&other_variant, &time), IDMILL_WRONG_VERSION);
}

TEST(CInterface, GivesOnlyTheVersionsOfRfc9562) {
  for (int bits = 0; bits < 16; ++bits) {
    idmill_id id = id_from(v7_text);
    id.bytes[6] = static_cast<std::uint8_t>(bits << 4);
    EXPECT_EQ(idmill_uuid_version(&id), bits > 8 ? 0 : bits);
  }
}

TEST(CInterface, ConvertsAUlidThatHasNoTerminator) {
  const std::vector<char> unterminated(v7_as_ulid.begin(), v7_as_ulid.end());
  idmill_id id{};
  ASSERT_EQ(idmill_parse_ulid(unterminated.data(), unterminated.size(), &id, nullptr), IDMILL_OK);
  EXPECT_EQ(text_from(id), v7_text);
  std::vector<char> text(IDMILL_ULID_TEXT_SIZE, 'x');
  ASSERT_EQ(idmill_format_ulid(&id, text.data(), text.size()), IDMILL_OK);
  EXPECT_EQ(text.data(), v7_as_ulid);
}

TEST(CInterface, BadTextGivesTheReasonAndLeavesTheId) {
  idmill_id id = id_from(v7_text);
  idmill_error error{};
  EXPECT_EQ(idmill_parse_ulid("01FWHE4YDGFK1SHH6W1G60EEUF", 26, &id, &error),
            IDMILL_INVALID_CHARACTER);
  EXPECT_EQ(error.offset, 24U);
  EXPECT_THAT(error.message, HasSubstr("found 'U'"));
  EXPECT_EQ(idmill_parse_ulid("81FWHE4YDGFK1SHH6W1G60EECF", 26, &id, nullptr),
            IDMILL_VALUE_TOO_LARGE);
  EXPECT_EQ(idmill_parse_uuid(nullptr, 0, &id, &error), IDMILL_INVALID_LENGTH);
  EXPECT_EQ(idmill_decode("00", 2, "octal", &id, &error), IDMILL_INVALID_ARGUMENT);
  EXPECT_EQ(error.offset, SIZE_MAX);
  EXPECT_EQ(text_from(id), v7_text);
}

TEST(CInterface, EveryFormFitsAndComesBack) {
  const idmill_id largest = id_from("ffffffff-ffff-ffff-ffff-ffffffffffff");
  for (const std::string_view name : idmill::names<idmill::Form>) {
    const std::string form(name);
    std::array<char, IDMILL_MAX_TEXT_SIZE> text{};
    ASSERT_EQ(idmill_encode(&largest, form.c_str(), text.data(), text.size()), IDMILL_OK) << form;
    const std::size_t size = std::strlen(text.data());
    idmill_id back{};
    ASSERT_EQ(idmill_decode(text.data(), size, form.c_str(), &back, nullptr), IDMILL_OK) << form;
    EXPECT_EQ(text_from(back), text_from(largest));
    EXPECT_EQ(idmill_encode(&largest, form.c_str(), text.data(), size), IDMILL_BUFFER_TOO_SMALL);
  }
  idmill_id guessed{};
  ASSERT_EQ(idmill_decode(v7_as_ulid.data(), v7_as_ulid.size(), nullptr, &guessed, nullptr),
            IDMILL_OK);
  EXPECT_EQ(text_from(guessed), v7_text);
}

TEST(CInterface, AShortBufferIsLeftAlone) {
  const idmill_id id{};
  std::string text(40, 'x');
  EXPECT_EQ(idmill_format_uuid(&id, text.data(), 36), IDMILL_BUFFER_TOO_SMALL);
  EXPECT_EQ(idmill_format_ulid(&id, text.data(), 26), IDMILL_BUFFER_TOO_SMALL);
  EXPECT_EQ(idmill_nanoid(21, nullptr, text.data(), 21), IDMILL_BUFFER_TOO_SMALL);
  EXPECT_EQ(text, std::string(40, 'x'));
}

TEST(CInterface, MakesNanoIds) {
  std::vector<char> text(IDMILL_NANOID_TEXT_SIZE, '!');
  ASSERT_EQ(idmill_nanoid(21, nullptr, text.data(), text.size()), IDMILL_OK);
  EXPECT_EQ(*idmill::Alphabet().length_of(text.data()), 21U);
  for (const std::size_t length : {std::size_t{0}, std::size_t{4097}, SIZE_MAX}) {
    EXPECT_EQ(idmill_nanoid(length, nullptr, text.data(), text.size()), IDMILL_INVALID_LENGTH);
  }

  idmill_alphabet* alphabet = nullptr;
  idmill_error error{};
  EXPECT_EQ(idmill_alphabet_new("aba", 3, &alphabet, &error), IDMILL_INVALID_ALPHABET);
  EXPECT_THAT(error.message, HasSubstr("repeats 'a'"));
  ASSERT_EQ(idmill_alphabet_new("a€", 4, &alphabet, &error), IDMILL_OK);
  EXPECT_EQ(idmill_nanoid(7, alphabet, text.data(), 22), IDMILL_OK);
  EXPECT_EQ(*idmill::Alphabet::make("a€")->length_of(text.data()), 7U);
  EXPECT_EQ(idmill_nanoid(7, alphabet, text.data(), 21), IDMILL_BUFFER_TOO_SMALL);
  idmill_alphabet_free(alphabet);
}

TEST(CInterface, MasksAV7InPlace) {
  const auto masker = masker_for("orders");
  idmill_id id = id_from(v7_text);
  ASSERT_EQ(idmill_mask(masker.get(), &id, &id, nullptr), IDMILL_OK);
  EXPECT_EQ(text_from(id), "38540edf-6607-4fd4-958a-8d4abf039203");
  EXPECT_EQ(idmill_mask(masker.get(), &id, &id, nullptr), IDMILL_WRONG_VERSION);
  ASSERT_EQ(idmill_unmask(masker.get(), &id, &id, nullptr), IDMILL_OK);
  EXPECT_EQ(text_from(id), v7_text);
  EXPECT_EQ(idmill_unmask(masker.get(), &id, &id, nullptr), IDMILL_WRONG_VERSION);
}

TEST(CInterface, MasksAnInteger) {
  const auto masker = masker_for({});
  idmill_id masked{};
  std::int64_t number = 0;
  ASSERT_EQ(idmill_mask_integer(masker.get(), 1042, &masked, nullptr), IDMILL_OK);
  EXPECT_EQ(text_from(masked), "27554328-b57f-4702-a3e5-b9131b641238");
  ASSERT_EQ(idmill_unmask_integer(masker.get(), &masked, &number, nullptr), IDMILL_OK);
  EXPECT_EQ(number, 1042);
  EXPECT_EQ(idmill_unmask_integer(masker_for("orders").get(), &masked, &number, nullptr),
            IDMILL_WRONG_KEY);
  EXPECT_EQ(idmill_mask_integer(masker.get(), -1, &masked, nullptr), IDMILL_INVALID_ARGUMENT);

  idmill_masker* none = nullptr;
  EXPECT_EQ(idmill_masker_new("0001", 4, nullptr, 0, &none, nullptr), IDMILL_INVALID_ARGUMENT);
  EXPECT_EQ(none, nullptr);
}

TEST(CInterface, ANullPointerIsAStatus) {
  idmill_id id = id_from(v7_text);
  std::array<char, IDMILL_MAX_TEXT_SIZE> text{};
  std::int64_t time = 0;
  const std::vector statuses{
      idmill_uuid7(nullptr),
      idmill_fill_uuid4(nullptr, 1),
      idmill_ulid_at(0, nullptr),
      idmill_uuid5(nullptr, "", 0, &id),
      idmill_alphabet_new("ab", 2, nullptr, nullptr),
      idmill_nanoid(1, nullptr, nullptr, 9),
      idmill_parse_uuid(nullptr, 36, &id, nullptr),
      idmill_parse_uuid(v7_text.data(), v7_text.size(), nullptr, nullptr),
      idmill_format_uuid(nullptr, text.data(), text.size()),
      idmill_format_ulid(&id, nullptr, 27),
      idmill_encode(&id, nullptr, text.data(), text.size()),
      idmill_uuid_time(&id, nullptr),
      idmill_ulid_time(nullptr, &time),
      idmill_masker_new(mask_key.data(), mask_key.size(), "", 0, nullptr, nullptr),
      idmill_mask(nullptr, &id, &id, nullptr)};
  EXPECT_THAT(statuses, testing::Each(IDMILL_INVALID_ARGUMENT));
  EXPECT_EQ(idmill_uuid_version(nullptr), 0);
  idmill_alphabet_free(nullptr);
  idmill_masker_free(nullptr);
}

}  // namespace
