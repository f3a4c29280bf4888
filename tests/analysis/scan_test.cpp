#include "idmill/scan.hpp"

#include <gtest/gtest.h>

#include <functional>
#include <numeric>
#include <string>

#include "analysis/populations.hpp"

namespace idmill::test {
namespace {

ScanReport scan_text(std::string_view text, std::optional<Storage> storage = std::nullopt) {
  Scanner scanner(population_now, {storage});
  for (std::size_t at = 0; at < text.size(); at += 50) {
    scanner.feed(text.substr(at, 50));
  }
  return scanner.finish();
}

std::string lines_of(int count, const std::function<std::string(int)>& line) {
  std::string text;
  for (int i = 0; i < count; ++i) {
    text += line(i) + '\n';
  }
  return text;
}

std::string column_of(Uuid (Population::*make)(), Layout layout = Layout::rfc, int count = 400) {
  Population ids(1, std::chrono::minutes(1));
  return lines_of(count,
                  [&](int) { return encode(*apply_layout((ids.*make)(), layout), Form::hex); });
}

std::string rules_broken(std::string_view text, std::optional<Storage> storage = std::nullopt) {
  std::string rules;
  for (const Finding& finding : scan_text(text, storage).findings) {
    rules += (rules.empty() ? "" : " ") + finding.rule;
  }
  return rules;
}

}  // namespace

TEST(Scan, CountsLinesWithNoneOrSeveralWhateverTheirEnds) {
  const std::string two = "017f22e2-79b0-7cc3-98c4-dc0c0c07398f,01J9QKMZ1BFN79M7SVBJ6JWVRG";
  const std::string quoted = "'01926f3a-7c2b-7d4e-9a1f-3b5c8d2e6f10'";
  for (const std::string end : {"\n", "\r\n", "\r"}) {
    const std::vector<std::string> lines{"id,parent", two, "  ", "NULL", "", quoted};
    const auto join = [&](std::string text, const std::string& line) {
      return text.append(end + line);
    };
    const ScanReport report =
        scan_text(std::accumulate(lines.begin(), lines.end(), std::string(), join));
    EXPECT_EQ(report.lines, 4U);
    EXPECT_EQ(report.lines_without_id, 2U);
    EXPECT_EQ(report.lines_with_several, 1U);
    EXPECT_EQ(report.census.total, 2U);
    EXPECT_TRUE(report.findings.empty());
  }
}

TEST(Scan, FindsDuplicatesInAnySpelling) {
  const ScanReport report =
      scan_text(column_of(&Population::v7) +
                "017f22e2-79b0-7cc3-98c4-dc0c0c07398f\n01FWHE4YDGFK1SHH6W1G60EECF\n"
                "0x017F22E279B07CC398C4DC0C0C07398F");
  const Duplicates duplicates = report.duplicates.value_or(Duplicates{});
  EXPECT_EQ(duplicates.count, 2U);
  EXPECT_EQ(duplicates.examples, std::vector<std::string>{"017f22e279b07cc398c4dc0c0c07398f"});
  EXPECT_EQ(report.findings.at(0).rule, "duplicate-ids");
}

TEST(Scan, TheTimelineLeavesOutTheFuture) {
  const std::string text =
      column_of(&Population::v7, Layout::rfc, 480) + "03bb2cc3-d800-7cc3-98c4-dc0c0c07398f";
  const Timeline timeline = scan_text(text).timeline.value_or(Timeline{});
  EXPECT_EQ(timeline.last - timeline.first, std::chrono::minutes(479));
  EXPECT_EQ(timeline.counts, std::vector<std::uint64_t>(48, 10));
  EXPECT_EQ(rules_broken(text), "implausible-time");
}

TEST(Scan, MeasuresTheFitOfAnOrder) {
  const std::string v7 = column_of(&Population::v7);
  const OrderFit good = scan_text(v7, Storage::postgresql_uuid).order.value_or(OrderFit{});
  EXPECT_EQ(good.adjacent, 1);
  EXPECT_EQ(good.by_time, 1);
  const OrderFit bad =
      scan_text(v7, Storage::sqlserver_uniqueidentifier).order.value_or(OrderFit{});
  EXPECT_NEAR(bad.adjacent, 0.5, 0.1);
  EXPECT_NEAR(bad.distant, 0.5, 0.1);
  EXPECT_NEAR(bad.by_time.value_or(0), 0.5, 0.1);
}

TEST(Scan, SoundColumnsHaveNoFinding) {
  EXPECT_EQ(rules_broken(column_of(&Population::v7), Storage::mariadb_uuid), "");
  EXPECT_EQ(rules_broken(column_of(&Population::v4)), "");
  EXPECT_EQ(rules_broken(column_of(&Population::hash)), "");
  EXPECT_EQ(rules_broken(column_of(&Population::ulid), Storage::mariadb_binary), "");
  EXPECT_EQ(rules_broken(column_of(&Population::v1), Storage::mysql_binary_swap), "");
  EXPECT_EQ(rules_broken(column_of(&Population::v1, Layout::mysql_swap), Storage::mysql_binary),
            "");
  EXPECT_EQ(rules_broken(column_of(&Population::v7, Layout::sqlserver),
                         Storage::sqlserver_uniqueidentifier),
            "");
}

TEST(Scan, EachRuleFires) {
  const std::string v7 = column_of(&Population::v7);
  EXPECT_EQ(rules_broken("id\nnone\n"), "no-ids");
  EXPECT_EQ(rules_broken(column_of(&Population::v7, Layout::mysql_swap)), "swapped-v7");
  EXPECT_EQ(rules_broken(v7 + column_of(&Population::v7, Layout::dotnet, 20)),
            "mixed-layouts dotnet-byte-order");
  EXPECT_EQ(rules_broken(v7, Storage::sqlserver_uniqueidentifier), "storage-breaks-order");
  EXPECT_EQ(rules_broken(v7, Storage::mysql_binary_swap), "storage-breaks-order");
  EXPECT_EQ(rules_broken(column_of(&Population::v4), Storage::postgresql_uuid), "out-of-order");
  EXPECT_EQ(rules_broken(column_of(&Population::ulid), Storage::mariadb_uuid),
            "mariadb-uuid-unsafe");
}

TEST(Scan, JudgesAColumnOfNanoIdsOrIntegers) {
  Population ids(2);
  const std::string twice = "\"-1StGXR8_Z5jdHi6B-myA\"\nid\n";
  const ScanReport report =
      scan_text("id\n" + lines_of(100, [&](int) { return ids.nanoid(); }) + twice + twice);
  EXPECT_EQ(report.census.groups.at(0).kind, Kind::nanoid);
  EXPECT_EQ(report.census.total, 102U);
  EXPECT_EQ(report.lines_without_id, 3U);
  EXPECT_EQ(report.duplicates.value_or(Duplicates{}).examples,
            std::vector<std::string>{"-1StGXR8_Z5jdHi6B-myA"});
  EXPECT_FALSE(scan_text(lines_of(100, [&](int) { return ids.nanoid(22); })).duplicates);
  EXPECT_EQ(rules_broken("id\n1\n2\n3\n2\n"), "duplicate-ids");
}

}  // namespace idmill::test
