#include "idmill/scan.hpp"

#include <algorithm>
#include <utility>

#include "analysis/scan/bare_tokens.hpp"
#include "analysis/scan/scan_findings.hpp"
#include "analysis/scan/scan_measures.hpp"
#include "idmill/find.hpp"
#include "text/trim.hpp"

namespace idmill {

struct Scanner::State {
  static constexpr std::size_t longest_bare_line = 80;

  State(Timestamp time, const ScanOptions& scan_options)
      : now(time),
        options(scan_options),
        finder({.form = scan_options.form, .bare_hex = true}),
        classifier(time),
        tokens(time) {}

  Timestamp now;
  ScanOptions options;
  IdFinder finder;
  Classifier classifier;
  detail::ScannedIds ids;
  /// Dropped at the first 128-bit id.
  std::optional<detail::BareTokens> tokens;
  ScanReport report;
  /// The start of the current line, less its ids, and how many of those it has.
  std::string line;
  std::uint64_t ids_on_line = 0;

  void end_line() {
    if (ids_on_line > 0 || !detail::trim_id(line).empty()) {
      ++report.lines;
    }
    report.lines_with_several += ids_on_line > 1 ? 1U : 0U;
    if (tokens && line.size() < longest_bare_line) {
      tokens->add(line);
    }
    line.clear();
    ids_on_line = 0;
  }

  void take_text(std::string_view text) {
    const auto is_line_end = [](char c) { return c == '\n' || c == '\r'; };
    while (!text.empty()) {
      const auto size =
          static_cast<std::size_t>(std::ranges::find_if(text, is_line_end) - text.begin());
      if (ids_on_line == 0) {
        line.append(text.substr(0, std::min(size, longest_bare_line - line.size())));
      }
      if (size == text.size()) {
        return;
      }
      end_line();
      text.remove_prefix(size + 1);
    }
  }

  void drain() {
    while (const auto piece = finder.next()) {
      take_text(piece->before);
      if (piece->id && ++ids_on_line == 1) {
        tokens.reset();
        ids.push_back(piece->id->decoded.id);
        classifier.add(piece->id->decoded.id, piece->id->decoded.form);
      }
    }
  }
};

Scanner::Scanner(Timestamp now, const ScanOptions& options)
    : state_(std::make_unique<State>(now, options)) {}
Scanner::Scanner(Scanner&&) noexcept = default;
Scanner& Scanner::operator=(Scanner&&) noexcept = default;
Scanner::~Scanner() = default;

void Scanner::feed(std::string_view block) {
  state_->finder.feed(block);
  state_->drain();
}

ScanReport Scanner::finish() {
  const auto state = std::exchange(state_, std::make_unique<State>(state_->now, state_->options));
  state->finder.finish();
  state->drain();
  state->end_line();

  ScanReport report = std::move(state->report);
  const std::optional<Storage> storage = state->options.storage;
  detail::ScannedIds& ids = state->ids;
  report.census = state->classifier.census();
  detail::measure_ids(ids, storage, state->now, report);
  if (auto& tokens = state->tokens) {
    tokens->describe(report);
  }
  report.lines_without_id = report.lines - report.census.total;

  const auto is_refused = [](const Uuid& id) { return mariadb_fate(id) == MariadbFate::refused; };
  const auto refused =
      storage == Storage::mariadb_uuid ? std::ranges::count_if(ids, is_refused) : 0;
  report.findings = detail::scan_findings({report, storage, static_cast<std::uint64_t>(refused)});
  return report;
}

}  // namespace idmill
