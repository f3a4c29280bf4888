#include "analysis/scan/column_damage.hpp"

#include <algorithm>
#include <cmath>
#include <initializer_list>
#include <string>
#include <utility>

#include "analysis/symbols.hpp"

namespace idmill::detail {
namespace {

std::string values_are(const LineTally& tally) {
  return std::to_string(tally.count()) + (tally.count() == 1 ? " value is " : " values are ");
}

/// Empty unless there are two spellings. The commonest comes first, and needs no lines.
std::string spellings_evidence(const ColumnDamage& damage) {
  std::vector<std::pair<std::string, const LineTally*>> seen;
  for (std::size_t i = 0; i < damage.spellings.size(); ++i) {
    const auto& [all, lower, upper] = damage.spellings[i];
    const std::string form(names<Form>[i]);
    if (lower.count() > 0 && upper.count() > 0) {
      seen.emplace_back(form + " in lower case", &lower);
      seen.emplace_back(form + " in upper case", &upper);
    } else if (all.count() > 0) {
      seen.emplace_back(form, &all);
    }
  }
  if (seen.size() < 2) {
    return {};
  }
  const auto commonest =
      std::ranges::max_element(seen, {}, [](const auto& each) { return each.second->count(); });
  std::rotate(seen.begin(), commonest, commonest + 1);
  std::string evidence = values_are(*seen.front().second) + "written as " + seen.front().first;
  for (std::size_t i = 1; i < seen.size(); ++i) {
    const auto& [spelling, tally] = seen[i];
    evidence += "; " + std::to_string(tally->count()) + " as " + spelling + ", " + tally->where();
  }
  return evidence;
}

}  // namespace

void RoundingWatch::add(std::string_view digits, std::uint64_t line) {
  // Not tenths: a Snowflake's low bits are often zero, which leaves only the factor 5 to chance.
  constexpr std::array chance_of_zeros{1.0, 0.2, 0.04, 0.008, 0.0016, 0.00032};
  if (digits.size() <= digits_kept_) {
    return;
  }
  const std::string_view rest = digits.substr(digits_kept_);
  by_chance_ += chance_of_zeros[std::min(rest.size(), chance_of_zeros.size() - 1)];
  if (rest.find_first_not_of('0') == std::string_view::npos) {
    rounded_.add(line, digits);
  }
}

bool RoundingWatch::saw_rounding() const {
  // Chernoff's bound on the chance of so many, which must be under one in a thousand.
  const auto count = static_cast<double>(rounded_.count());
  return count > by_chance_ &&
         count - by_chance_ + count * std::log(by_chance_ / count) < std::log(0.001);
}

void ColumnDamage::add_spelling(std::string_view text, Form form, std::uint64_t line) {
  Spellings& of_form = spellings[static_cast<std::size_t>(form)];
  of_form.all.add(line, text);
  if (form == Form::base64 || form == Form::type_id) {
    return;
  }
  // From the end, which is clear of "0x" and "urn:uuid:". One letter speaks for the id.
  const std::string_view end = text.substr(text.size() - std::min<std::size_t>(text.size(), 26));
  const auto letter = std::ranges::find_if(
      end.rbegin(), end.rend(), [](char c) { return is_ascii_lower(c) || is_ascii_upper(c); });
  if (letter != end.rend()) {
    (is_ascii_lower(*letter) ? of_form.lower : of_form.upper).add(line, text);
  }
}

std::vector<Finding> damage_findings(const ColumnDamage& damage, std::string_view expected,
                                     bool must_be_filled) {
  constexpr std::string_view export_again =
      "The digits cannot be recovered. Export the ids again, and open or import them as text.";
  constexpr std::string_view export_plain = "Export the column as text or as plain integers.";
  struct CellRule {
    std::string_view name;
    Severity severity;
    const LineTally& tally;
    bool applies;
    std::string what;
    std::string_view fix;
  };
  const bool by_spreadsheet = damage.by_spreadsheet.saw_rounding();
  const std::initializer_list<CellRule> rules{
      {"empty-ids", Severity::error, damage.empty, must_be_filled, "empty",
       "Give those rows ids, or mend the export. If this is no key, name the key with --column."},
      {"damaged-ids", Severity::error, damage.damaged, true,
       "cut, mangled or otherwise not " + std::string(expected),
       "Compare those rows with their source. A column or a cell that is too narrow cuts ids."},
      {"lost-digits", Severity::error, damage.with_exponent, true,
       "written with an exponent, as when a spreadsheet has lost digits", export_again},
      {"lost-digits", Severity::error, damage.by_spreadsheet.rounded(), by_spreadsheet,
       "all zeros after the 15th digit, as when a spreadsheet has lost digits", export_again},
      {"lost-digits", Severity::error, damage.by_double.rounded(),
       !by_spreadsheet && damage.by_double.saw_rounding(),
       "all zeros after the 17th digit, as when a floating-point number has lost digits",
       export_again},
      {"formatted-numbers", Severity::warning, damage.grouped, true,
       "written with thousands separators", export_plain},
      {"formatted-numbers", Severity::warning, damage.with_point, true,
       "written with a decimal point", export_plain},
  };
  std::vector<Finding> findings;
  for (const CellRule& rule : rules) {
    if (rule.applies && rule.tally.count() > 0) {
      findings.push_back({std::string(rule.name), rule.severity,
                          values_are(rule.tally) + rule.what + ", " + rule.tally.where(),
                          std::string(rule.fix)});
    }
  }
  if (std::string evidence = spellings_evidence(damage); !evidence.empty()) {
    findings.push_back({"mixed-spellings", Severity::warning, std::move(evidence),
                        "As text, two spellings of one id are not equal. Make every writer use "
                        "one, and rewrite the rest: idmill convert --in-text --to uuid"});
  }
  return findings;
}

}  // namespace idmill::detail
