#include "idmill/inspect.hpp"

#include <gtest/gtest.h>

#include <string>

#include "analysis/populations.hpp"

namespace idmill::test {
namespace {

Inspection inspected(std::string_view text) { return *inspect(text, population_now); }

std::string field_summary(const Inspection& inspection) {
  std::string summary;
  for (const Field& field : inspection.fields) {
    summary += field.name + '=' + inspection.text.substr(field.offset, field.size) + ' ';
  }
  return summary;
}

std::string leak_summary(std::string_view text) {
  std::string summary;
  for (const Disclosure& disclosure : inspected(text).reveals) {
    summary += std::string(name_of(disclosure.leak)) + ' ';
  }
  return summary;
}

/// Every text that one slip of the hand makes of `id`.
std::vector<std::string> slips_of(const std::string& id) {
  std::vector<std::string> slips;
  for (std::size_t at = 0; at < id.size(); ++at) {
    slips.push_back(id.substr(0, at) + id.substr(at + 1));
    for (const char c : std::string_view("0aAuUlO-_!")) {
      slips.push_back(id.substr(0, at) + c + id.substr(at + 1));
      slips.push_back(id.substr(0, at + 1) + c + id.substr(at + 1));
    }
    if (at >= 8) {
      slips.push_back(id.substr(0, at));
    }
  }
  return slips;
}

}  // namespace

TEST(Inspect, KnowsEachKindAndItsTime) {
  struct Case {
    std::string_view text;
    Kind kind;
    std::optional<std::string> time = std::nullopt;
  };
  const std::vector<Case> cases{
      {"c232ab00-9414-11ec-b3c8-9f6bdeced846", Kind::v1, "2022-02-22T19:22:22.0000000Z"},
      {"5df41881-3aed-3515-88a7-2f4a814cf09e", Kind::v3},
      {"919108f7-52d1-4320-9bac-f847db4148a8", Kind::v4},
      {"2ed6657d-e927-568b-95e1-2665a8aea6a2", Kind::v5},
      {"1ec9414c-232a-6b00-b3c8-9f6bdeced846", Kind::v6, "2022-02-22T19:22:22.0000000Z"},
      {"017f22e2-79b0-7cc3-98c4-dc0c0c07398f", Kind::v7, "2022-02-22T19:22:22.000Z"},
      {"2489e9ad-2ee2-8e00-8ec9-32d5f69181c0", Kind::v8},
      {"01ARZ3NDEKTSV4RRFFQ69G5FAV", Kind::ulid, "2016-07-30T23:54:10.259Z"},
      {"7ZZZZZZZZZZZZZZZZZZZZZZZZZ", Kind::ulid, "+010889-08-02T05:31:50.655Z"},
      {"00000000000000000000000000", Kind::ulid, "1970-01-01T00:00:00.000Z"},
      {"user_01fwhe4ydgfk1shh6w1g60eecf", Kind::type_id, "2022-02-22T19:22:22.000Z"},
      {"00000000-0000-0000-0000-000000000000", Kind::nil},
      {"ffffffff-ffff-ffff-ffff-ffffffffffff", Kind::max},
      {"d41d8cd98f00b204e9800998ecf8427e", Kind::unknown},
      {"V1StGXR8_Z5jdHi6B-myT", Kind::nanoid},
      {"IRFa-VaY2b", Kind::nanoid},
      {"1042", Kind::integer}};
  for (const auto& [text, kind, time] : cases) {
    const Inspection inspection = inspected(text);
    EXPECT_EQ(inspection.identity.kind, kind) << text;
    EXPECT_EQ(inspection.time, time) << text;
    EXPECT_EQ(inspection.identity.confidence == Confidence::likely, kind == Kind::nanoid) << text;
  }
}

TEST(Inspect, PlacesFieldsInTheText) {
  EXPECT_EQ(field_summary(inspected("{017F22E2-79B0-7CC3-98C4-DC0C0C07398F}")),
            "unix_ts_ms=017f22e2-79b0 ver=7 rand_a=cc3 var=9 rand_b=8c4-dc0c0c07398f ");
  EXPECT_EQ(field_summary(inspected("01arz3ndektsv4rrffq69g5fav")),
            "timestamp=01ARZ3NDEK randomness=TSV4RRFFQ69G5FAV ");
  EXPECT_EQ(field_summary(inspected("user_01fwhe4ydgfk1shh6w1g60eecf")),
            "prefix=user unix_ts_ms=01fwhe4ydg ver=f rand_a=k1s var= rand_b=hh6w1g60eecf ");
  const Inspection v1 = inspected("c232ab00-9414-11ec-b3c8-9f6bdeced846");
  EXPECT_EQ(v1.fields.at(5).value, "0x33c8");
  EXPECT_EQ(v1.fields.at(6).value, "9f:6b:de:ce:d8:46");
  EXPECT_EQ(v1.fields.at(6).first_bit, 80);
  EXPECT_EQ(inspected("01FWHE4YDGFK1SHH6W1G60EECF").fields.at(0).value, "1645557742000");
}

TEST(Inspect, SaysWhatAnIdReveals) {
  EXPECT_EQ(leak_summary("919108f7-52d1-4320-9bac-f847db4148a8"), "");
  EXPECT_EQ(leak_summary("V1StGXR8_Z5jdHi6B-myT"), "");
  EXPECT_EQ(leak_summary("c232ab00-9414-11ec-b3c8-9f6bdeced846"), "creation-time ");
  EXPECT_EQ(leak_summary("6ba7b810-9dad-11d1-80b4-00c04fd430c8"), "creation-time mac-address ");
  EXPECT_EQ(leak_summary("8f39070c-0cdc-848c-b30d-017f22e279b0"), "creation-time ");
  EXPECT_EQ(leak_summary("2ed6657d-e927-568b-95e1-2665a8aea6a2"), "name ");
  EXPECT_EQ(leak_summary("1042"), "sequence ");
}

TEST(Inspect, PointsOutAV7InAnotherLayoutAndUndoesIt) {
  constexpr Uuid v7 = "017f22e2-79b0-7cc3-98c4-dc0c0c07398f"_uuid;
  for (const auto& [layout, text] : inspected(v7.to_string()).layouts) {
    const Inspection inspection = inspected(text);
    EXPECT_NE(inspection.identity.time, v7.precise_time());
    EXPECT_EQ(inspection.readings.at(0).layout, layout);
    EXPECT_EQ(inspection.readings.at(0).confidence, Confidence::likely);
    EXPECT_EQ(inspection.readings.at(0).id, v7);
    EXPECT_EQ(inspect(text, population_now, {.layout = layout})->text, v7.to_string());
  }
  EXPECT_EQ(inspected(v7.to_string()).layouts.size(), 4U);
  EXPECT_TRUE(inspected(v7.to_string()).readings.empty());
  EXPECT_FALSE(inspect(v7.to_string(), population_now, {.layout = Layout::sqlserver}));
}

TEST(Inspect, OddVersionBitsAndAPlausibleTimeAreProbablyAUlid) {
  const Inspection inspection = inspected("01563e3a-b5d3-d676-4c61-efb99302bd5b");
  EXPECT_EQ(inspection.identity.kind, Kind::ulid);
  EXPECT_EQ(inspection.identity.confidence, Confidence::likely);
  EXPECT_EQ(inspected("015f4bff-cd73-5334-ada7-8edc1d4a6f1f").readings.at(0).kind, Kind::ulid);
}

TEST(Inspect, ALayoutThatWasNamedIsNoGuess) {
  constexpr Uuid ulid = "01563e3a-b5d3-d676-4c61-efb99302bd5b"_uuid;
  const Inspection as_written = inspected(ulid.to_string());
  for (const auto& [layout, text] : as_written.layouts) {
    const Inspection inspection = *inspect(text, population_now, {.layout = layout});
    EXPECT_EQ(inspection.identity.time, as_written.identity.time);
    EXPECT_EQ(inspection.title, as_written.title);
    EXPECT_EQ(inspection.notes, as_written.notes);
  }
  EXPECT_EQ(as_written.layouts.size(), 3U);
}

TEST(Inspect, AMistypedIdIsNeverANanoId) {
  Population ids(1);
  for (int i = 0; i < 4; ++i) {
    for (const std::string& id :
         {ids.v4().to_string(), encode(ids.v4(), Form::hex), encode(ids.ulid(), Form::ulid),
          encode(ids.ulid(), Form::type_id), "user_" + encode(ids.v7(), Form::type_id)}) {
      for (const std::string& slip : slips_of(id)) {
        const auto identity = identify(slip, population_now);
        EXPECT_TRUE(identity ? identity->kind != Kind::nanoid
                             : identity.error().offset <= slip.size())
            << slip;
      }
    }
  }
}

TEST(Inspect, WordsAreNotNanoIds) {
  for (const std::string_view text :
       {"", "id", "not-an-id", "customer_id", "CustomerId", "hello world"}) {
    EXPECT_FALSE(identify(text, population_now)) << text;
  }
  EXPECT_EQ(identify("V1StGXR8_Z5jd!i6B-myT", population_now).error().offset, 13U);
}

TEST(Inspect, DefaultNanoIdsAreKnown) {
  Population ids(2);
  for (int i = 0; i < 20'000; ++i) {
    const std::string text = ids.nanoid();
    const auto identity = identify(text, population_now);
    ASSERT_TRUE(identity && identity->kind == Kind::nanoid) << text;
  }
}

}  // namespace idmill::test
