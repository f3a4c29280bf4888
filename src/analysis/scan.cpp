#include "idmill/scan.hpp"

#include <algorithm>
#include <utility>

#include "analysis/scan_findings.hpp"
#include "analysis/scan_measures.hpp"
#include "analysis/symbols.hpp"
#include "idmill/alphabet.hpp"
#include "idmill/find.hpp"
#include "text/trim.hpp"

namespace idmill {
namespace {

/// Lines that are one Nano ID or integer, which no search could tell from the words around it.
class BareTokens {
 public:
  explicit BareTokens(Timestamp now) : classifier_(now) {}

  void add(std::string_view line) {
    // A spreadsheet pads each row with the separators of its empty cells.
    line = line.substr(0, line.find_last_not_of(",; \t") + 1);
    const std::string_view token = detail::trim_id(line);
    if (token.empty() || !std::ranges::all_of(token, detail::is_url_symbol)) {
      return;
    }
    classifier_.add_text(token);
    if (token.size() <= default_nanoid_length) {
      packed_.push_back(pack(token));
    }
  }

  /// Puts them in the report, unless most are words.
  void describe(ScanReport& report) {
    Census census = classifier_.census();
    const std::uint64_t all = std::exchange(census.total, 0);
    std::erase_if(census.groups, [](const IdGroup& group) {
      return group.kind != Kind::nanoid && group.kind != Kind::integer;
    });
    for (const IdGroup& group : census.groups) {
      census.total += group.count;
    }
    if (census.total * 2 <= all) {
      return;
    }
    bool all_kept = true;
    for (IdGroup& group : census.groups) {
      group.share = static_cast<double>(group.count) / static_cast<double>(census.total);
      all_kept = all_kept && group.example.size() <= default_nanoid_length;
    }
    // Titles may repeat, on each page of a report.
    std::erase_if(packed_, [&](const Uuid& packed) { return !is_in(census, unpack(packed)); });
    report.duplicates =
        all_kept ? std::optional(detail::duplicates_in(packed_, unpack)) : std::nullopt;
    report.census = std::move(census);
  }

 private:
  static bool is_in(const Census& census, std::string_view token) {
    return std::ranges::any_of(census.groups, [&](const IdGroup& group) {
      return group.nanoid ? group.nanoid->length == token.size() : detail::is_integer_key(token);
    });
  }

  /// A set bit, then six for each symbol: 21 symbols fill 127 bits.
  static Uuid pack(std::string_view token) {
    detail::Words words{0, 1};
    for (const char c : token) {
      words = detail::append_bits(words, 6, static_cast<int>(Alphabet::default_symbols.find(c)));
    }
    return Uuid(detail::bytes_of(words));
  }

  static std::string unpack(const Uuid& packed) {
    std::string token;
    for (auto words = detail::words_of(packed.bytes()); words > detail::Words{0, 1};
         words = {words.high >> 6, (words.low >> 6) | (words.high << 58)}) {
      token += Alphabet::default_symbols[static_cast<std::size_t>(words.low & 63)];
    }
    std::ranges::reverse(token);
    return token;
  }

  Classifier classifier_;
  detail::ScannedIds packed_;
};

}  // namespace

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
  std::optional<BareTokens> tokens;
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
  report.timeline = detail::timeline_of(ids, report.census, state->now);
  report.order =
      detail::order_fit_of(ids, report.census, storage ? order_of(*storage) : Order::bytes);
  report.duplicates = detail::duplicates_in(ids, [&](const Uuid& id) {
    const Form form = report.census.forms.front().form;
    return encode(id, form == Form::urn ? Form::uuid : form);
  });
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
