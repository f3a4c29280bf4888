#include "cli/support/scan_view.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <string>
#include <vector>

#include "analysis/scan/scan_findings.hpp"
#include "common/magnitudes.hpp"
#include "common/output.hpp"
#include "common/terminal.hpp"
#include "text/iso8601.hpp"

namespace idmill::app {
namespace {

using detail::percent_text;
using ScanRows = std::vector<std::vector<std::string>>;

/// Only a step with no ids is blank.
std::string sparkline(const std::vector<std::uint64_t>& counts) {
  constexpr std::array bars{" ", "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
  const std::uint64_t most = std::ranges::max(counts);
  std::string line;
  for (const std::uint64_t count : counts) {
    line += bars[count == 0 ? 0 : std::max<std::uint64_t>((count * 8 + most / 2) / most, 1)];
  }
  return line;
}

std::string group_details(const IdGroup& group) {
  if (group.nanoid) {
    return std::to_string(group.nanoid->length) + " symbols of " +
           std::to_string(group.nanoid->alphabet_size) + ", about " +
           std::to_string(std::lround(group.nanoid->bits)) + " bits";
  }
  if (group.earliest && group.latest) {
    return detail::to_iso8601(*group.earliest) + " to " + detail::to_iso8601(*group.latest);
  }
  return group.kind == Kind::unknown ? "such as " + printable(group.example) : "";
}

ScanRows group_rows(const Census& census) {
  ScanRows rows{{"kind", "layout", "ids", "share"}};
  for (std::string& heading : rows.front()) {
    heading = paint(heading, Colour::dim);
  }
  for (const IdGroup& group : census.groups) {
    rows.push_back({paint(name_of(group.kind), Colour::bold), std::string(name_of(group.layout)),
                    std::to_string(group.count), percent_text(group.share), group_details(group)});
  }
  return rows;
}

ScanRows measure_rows(const ScanReport& scanned, std::optional<Storage> storage) {
  ScanRows rows;
  const auto add = [&](std::string_view label, std::string value) {
    rows.push_back({paint(label, Colour::dim), std::move(value)});
  };
  if (const auto& timeline = scanned.timeline) {
    add("time span",
        detail::to_iso8601(timeline->first) + " to " + detail::to_iso8601(timeline->last));
    const std::chrono::duration<double> span =
        timeline->last - timeline->first + std::chrono::milliseconds(1);
    add("rate", paint(sparkline(timeline->counts), Colour::cyan) + "  up to " +
                    std::to_string(std::ranges::max(timeline->counts)) + " in " +
                    duration_text(span.count() / static_cast<double>(timeline->counts.size())));
  }
  add("duplicates", scanned.duplicates ? std::to_string(scanned.duplicates->count)
                                       : "not checked for Nano IDs of more than 21 symbols");
  if (const auto& fit = scanned.order) {
    add("order", storage ? "as " + std::string(name_of(*storage)) + " sorts" : "by bytes");
    add("", percent_text(fit->adjacent) + " come after the id on the line before");
    add("", percent_text(fit->distant) + " come after ids further up the file");
    if (fit->by_time) {
      add("", percent_text(*fit->by_time) + " of pairs are sorted by their time");
    }
  }
  return rows;
}

}  // namespace

void write_scan(const ScanReport& scanned, std::optional<Storage> storage) {
  write_line(std::to_string(scanned.census.total) + " ids on " + std::to_string(scanned.lines) +
             " lines; lines with none: " + std::to_string(scanned.lines_without_id) +
             ", with several: " + std::to_string(scanned.lines_with_several));
  if (scanned.census.total > 0) {
    write('\n' + table(group_rows(scanned.census), "llrr"));
    write('\n' + table(measure_rows(scanned, storage)));
  }
  for (const Finding& finding : scanned.findings) {
    const Colour colour = finding.severity == Severity::error ? Colour::red : Colour::yellow;
    write_line('\n' + paint(name_of(finding.severity), colour) + ": " +
               paint(finding.rule, Colour::bold));
    write(wrap(finding.evidence, 2) + wrap("Fix: " + finding.fix, 2));
  }
  if (scanned.findings.empty()) {
    write_line("\nNo findings.");
  }
}

}  // namespace idmill::app
