#include "idmill/classify.hpp"

#include <gtest/gtest.h>

#include <functional>
#include <string>

#include "analysis/populations.hpp"

namespace idmill::test {
namespace {

using MakeId = Uuid (Population::*)();

struct ColumnCase {
  MakeId make;
  Layout layout;
  Kind kind;
};

constexpr auto column_cases = std::to_array<ColumnCase>({
    {&Population::hash, Layout::rfc, Kind::unknown},
    {&Population::v4, Layout::rfc, Kind::v4},
    {&Population::v4, Layout::dotnet, Kind::v4},
    {&Population::v4, Layout::mysql_swap, Kind::v4},
    {&Population::v7, Layout::rfc, Kind::v7},
    {&Population::v7, Layout::dotnet, Kind::v7},
    {&Population::v7, Layout::mysql_swap, Kind::v7},
    {&Population::v7, Layout::sqlserver, Kind::sqlserver},
    {&Population::v1, Layout::rfc, Kind::v1},
    {&Population::v1, Layout::mysql_swap, Kind::v1},
    {&Population::ulid, Layout::rfc, Kind::ulid},
    {&Population::ulid, Layout::dotnet, Kind::ulid},
});

void add_column(Classifier& classifier, Population& ids, const ColumnCase& column, int count) {
  for (int i = 0; i < count; ++i) {
    classifier.add(*apply_layout((ids.*column.make)(), column.layout));
  }
}

Census census_of_texts(int count, const std::function<std::string(int)>& text) {
  Classifier classifier(population_now);
  for (int i = 0; i < count; ++i) {
    classifier.add_text(text(i));
  }
  return classifier.census();
}

/// A plausible v1 as it stands, and a plausible v7 once the swap flag is undone.
Uuid v1_or_swapped_v7(std::uint64_t tick, std::uint64_t node) {
  return Uuid(detail::bytes_of({0x7000'0000'0190'11f0 + (tick << 32), 0x9234ULL << 48 | node}));
}

NanoidShape shape_of_only_group(const Census& census) {
  EXPECT_EQ(census.groups.size(), 1U);
  return census.groups.at(0).nanoid.value_or(NanoidShape{});
}

}  // namespace

TEST(Classify, NothingGivesNoGroups) {
  const Census census = Classifier(population_now).census();
  EXPECT_EQ(census.total, 0U);
  EXPECT_TRUE(census.groups.empty());
}

TEST(Classify, APureColumnIsOneGroupAtAnySize) {
  std::uint64_t seed = 0;
  for (const ColumnCase& column : column_cases) {
    for (const int count : {10, 50, 400, 3000}) {
      SCOPED_TRACE(testing::Message()
                   << name_of(column.kind) << ' ' << name_of(column.layout) << ' ' << count);
      Population ids(++seed);
      Classifier classifier(population_now);
      add_column(classifier, ids, column, count);
      const Census census = classifier.census();
      ASSERT_EQ(census.groups.size(), 1U);
      EXPECT_EQ(census.groups[0].kind, column.kind);
      EXPECT_EQ(census.groups[0].layout, column.layout);
      EXPECT_EQ(census.groups[0].count, count);
      EXPECT_EQ(census.groups[0].future, 0U);
    }
  }
}

TEST(Classify, AFivePercentMinorityIsFoundAmongAnyOtherUuids) {
  std::uint64_t seed = 100;
  for (const ColumnCase& most : column_cases) {
    for (const ColumnCase& few : column_cases) {
      if (&most == &few || most.kind == Kind::unknown || most.kind == Kind::ulid) {
        continue;
      }
      SCOPED_TRACE(testing::Message()
                   << &most - column_cases.data() << ' ' << &few - column_cases.data());
      Population ids(++seed);
      Classifier classifier(population_now);
      add_column(classifier, ids, most, 570);
      add_column(classifier, ids, few, 30);
      const Census census = classifier.census();
      ASSERT_EQ(census.groups.size(), 2U);
      EXPECT_EQ(census.groups[1].kind, few.kind);
      EXPECT_EQ(census.groups[1].layout, few.layout);
      EXPECT_NEAR(census.groups[1].share, 0.05, 0.012);
    }
  }
}

TEST(Classify, BurstsOfMonotonicUlidsThatPassForV7AreStillUlids) {
  Population ids(7);
  Classifier classifier(population_now);
  for (int burst = 0; burst < 60; ++burst) {
    auto words = detail::words_of((burst == 30 ? ids.v7() : ids.ulid()).bytes());
    for (int i = 0; i < 100; ++i, ++words.low) {
      classifier.add(Uuid(detail::bytes_of(words)));
    }
  }
  const Census census = classifier.census();
  ASSERT_EQ(census.groups.size(), 1U);
  EXPECT_EQ(census.groups[0].kind, Kind::ulid);
}

TEST(Classify, NodesTellV1FromASwappedV7ThatReadsAlike) {
  constexpr std::uint64_t multicast = 1ULL << 40;
  Population ids(12);
  const auto random_node = [&] { return ids.below(1ULL << 48); };
  const auto expect = [](Kind kind, Layout layout, const auto& node_of_row) {
    for (const std::uint64_t rows : {20U, 2000U}) {
      Classifier classifier(population_now);
      for (std::uint64_t row = 0; row < rows; ++row) {
        const Uuid id = v1_or_swapped_v7(row * 337, node_of_row(row));
        classifier.add(id);
        classifier.add(id);
      }
      const Census census = classifier.census();
      ASSERT_EQ(census.groups.size(), 1U);
      EXPECT_EQ(census.groups[0].kind, kind);
      EXPECT_EQ(census.groups[0].layout, layout);
    }
  };
  expect(Kind::v1, Layout::rfc, [](std::uint64_t) { return 0x0242'ac11'0002ULL; });
  expect(Kind::v1, Layout::rfc, [](std::uint64_t row) { return 0x0242'ac11'0002 + row % 10; });
  expect(Kind::v1, Layout::rfc, [&](std::uint64_t) { return random_node() | multicast; });
  expect(Kind::v7, Layout::mysql_swap, [&](std::uint64_t) { return random_node(); });
}

TEST(Classify, OneValueIsTakenAtItsWord) {
  Classifier classifier(population_now);
  classifier.add("919108f7-52d1-4320-9bac-f847db4148a8"_uuid);
  EXPECT_EQ(classifier.census().groups.at(0).kind, Kind::v4);
  classifier = Classifier(population_now);
  classifier.add(Uuid::parse("7cc379b0017f22e298c4dc0c0c07398f"));
  const IdGroup group = classifier.census().groups.at(0);
  EXPECT_EQ(group.layout, Layout::mysql_swap);
  EXPECT_EQ(group.earliest, Timestamp(std::chrono::milliseconds(1'645'557'742'000)));
}

TEST(Classify, ALoneV4IsInNoOtherByteOrderHoweverOftenItComes) {
  Population ids(1);
  for (int i = 0; i < 20'000; ++i) {
    const Uuid id = ids.v4();
    Classifier classifier(population_now);
    for (int copy = 0; copy <= i % 3; ++copy) {
      classifier.add(id, Form::uuid);
    }
    const IdGroup group = classifier.census().groups.at(0);
    // One in 4,000 has the bits of an EF Core GUID, as `inspect` says of it too.
    ASSERT_TRUE(group.kind == Kind::v4 || group.kind == Kind::ef_core) << group.example;
    ASSERT_EQ(group.layout, Layout::rfc) << group.example;
  }
}

TEST(Classify, CountsTimesInTheFuture) {
  for (const int years : {1, 70, 3000}) {
    Population ids(8);
    Classifier classifier(population_now);
    const Timestamp ahead = population_now + std::chrono::days(366 * years);
    add_column(classifier, ids, {&Population::v7, Layout::rfc, Kind::v7}, 200);
    for (int i = 0; i < 3; ++i) {
      classifier.add(*make_uuid7(ahead, ids.hash().bytes()));
    }
    classifier.add(*make_uuid7(population_now + std::chrono::hours(14), ids.hash().bytes()));
    const Census census = classifier.census();
    ASSERT_EQ(census.groups.size(), 1U) << years;
    EXPECT_EQ(census.groups[0].future, 3U);
    EXPECT_EQ(census.groups[0].latest, ahead);
  }
}

TEST(Classify, TextKeepsItsForms) {
  Population ids(9);
  const Census census = census_of_texts(
      100, [&](int i) { return i < 70 ? ids.v4().to_string() : encode(ids.ulid(), Form::ulid); });
  ASSERT_EQ(census.groups.size(), 2U);
  EXPECT_EQ(census.groups[1].kind, Kind::ulid);
  EXPECT_DOUBLE_EQ(census.groups[1].share, 0.3);
  EXPECT_EQ(census.forms.at(0).form, Form::uuid);
  EXPECT_EQ(census.forms.at(1).count, 30U);
}

TEST(Classify, EstimatesTheBitsOfNanoIds) {
  Population ids(10);
  const auto shape = [&](int count, const std::string& prefix, std::size_t length,
                         std::string_view symbols) {
    return shape_of_only_group(
        census_of_texts(count, [&](int) { return prefix + ids.nanoid(length, symbols); }));
  };
  const std::string_view all = Alphabet::default_symbols;
  EXPECT_DOUBLE_EQ(shape(500, "", 21, all).bits, 126);
  EXPECT_DOUBLE_EQ(shape(8, "", 21, all).bits, 126);
  EXPECT_DOUBLE_EQ(shape(500, "", 6, all).bits, 36);
  EXPECT_DOUBLE_EQ(shape(500, "usr_", 10, all).bits, 60);
  EXPECT_TRUE(shape(500, "", 8, all).mixed_case);
  const NanoidShape plain = shape(500, "", 12, "0123456789abcdefghijklmnopqrstuvwxyz");
  EXPECT_EQ(plain.alphabet_size, 36U);
  EXPECT_FALSE(plain.mixed_case);
  EXPECT_DOUBLE_EQ(shape(5000, "", 26, all).bits, 156);
}

TEST(Classify, CodesNamesAndDigestsAreNotNanoIds) {
  Population ids(11);
  const std::array<std::function<std::string(int)>, 9> columns{
      [&](int) { return "0" + ids.nanoid(25, "0123456789"); },
      [&](int) { return ids.nanoid(32, "0123456789"); },
      [](int i) {
        const auto counter =
            static_cast<std::uint64_t>(i < 32 ? i : i * 2'654'435'761LL % (1 << 20));
        return "K" + Ulid(detail::bytes_of({0, counter})).to_string().substr(20);
      },
      [](int i) { return "ORD-" + std::to_string(100'000 + i * 7); },
      [](int i) { return "user" + std::to_string(i) + "@example.com"; },
      [&](int) { return ids.nanoid(8, "eeeetttaaaooiinnsshrdlcumwfgypbvk"); },
      [&](int) { return ids.nanoid(24, "0123456789abcdef"); },
      [&](int) { return ids.nanoid(32, "0123456789abcdef"); },
      [&](int) { return ids.nanoid(64, "0123456789abcdef"); }};
  for (const auto& column : columns) {
    const Census census = census_of_texts(500, column);
    ASSERT_EQ(census.groups.size(), 1U) << column(0);
    EXPECT_EQ(census.groups[0].kind, Kind::unknown) << column(0);
  }
  EXPECT_EQ(census_of_texts(50, [](int i) { return std::to_string(i); }).groups.at(0).kind,
            Kind::integer);
}

}  // namespace idmill::test
