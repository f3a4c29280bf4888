#include "db/audit/findings.hpp"

#include <fmt/core.h>
#include <fnmatch.h>

#include <algorithm>
#include <array>

#include "core/utf8.hpp"
#include "db/audit/script.hpp"

namespace idmill::db::auditing {
namespace {

bool is_rule(std::string_view name) {
  constexpr std::array others{rule::sequence_exhaustion, rule::sequence_behind,
                              rule::key_near_limit,      rule::narrow_link,
                              rule::no_primary_key,      rule::unindexed_foreign_key};
  return std::ranges::count(others, name) + std::ranges::count(sample_rules(), name, &Rule::name) !=
         0;
}

bool names_place(const std::string& pattern, const Place& place) {
  const std::string qualified = place.schema + "." + place.table;
  const std::string column = place.column.empty() ? "" : "." + place.column;
  return std::ranges::any_of(
      std::array{place.table, qualified, place.table + column, qualified + column},
      [&](const std::string& name) {
        return name == pattern || fnmatch(pattern.c_str(), name.c_str(), FNM_NOESCAPE) == 0;
      });
}

bool names_anything(const std::string& pattern, const Schema& schema) {
  const auto names_column = [&](const Column& column) {
    return names_place(pattern, column.place());
  };
  return pattern.find('*') != std::string::npos ||
         std::ranges::any_of(schema.tables,
                             [&](const auto& entry) {
                               return names_place(pattern,
                                                  {entry.first.schema, entry.first.name}) ||
                                      std::ranges::any_of(entry.second.columns, names_column);
                             }) ||
         std::ranges::any_of(schema.counters, [&](const Counter& counter) {
           return names_place(pattern, counter.place);
         });
}

bool alters_table(const AuditFinding& finding) {
  return finding.fix.find("\nALTER TABLE ") != std::string::npos;
}

}  // namespace

Ignored::Ignored(const std::vector<std::string>& patterns, const Schema& schema) {
  for (const std::string& text : patterns) {
    const std::string head = text.substr(0, text.find(':'));
    const Pattern pattern = is_rule(head)
                                ? Pattern{head, text.substr(std::min(head.size() + 1, text.size()))}
                                : Pattern{"", text};
    if (text != pattern.rule || text.empty()) {
      if (pattern.place.empty() || !names_anything(pattern.place, schema)) {
        throw Error(Errc::invalid_argument,
                    fmt::format("cannot ignore '{}': there is no such rule, table or column",
                                detail::printable(text)));
      }
    }
    patterns_.push_back(pattern);
  }
}

bool Ignored::covers(std::string_view rule, const Place& place) const {
  return std::ranges::any_of(patterns_, [&](const Pattern& pattern) {
    return (pattern.rule.empty() || pattern.rule == rule) &&
           (pattern.place.empty() || names_place(pattern.place, place));
  });
}

bool Findings::is_news(std::string_view rule, const Place& place,
                       const MaybeVerdict& verdict) const {
  if (!verdict || ignored_.covers(rule, place)) {
    return false;
  }
  const auto known = findings_.find({place.schema, place.table, place.column, rule});
  return known == findings_.end() || known->second.severity < verdict->severity;
}

void Findings::keep(std::string_view rule, const Place& place, const Verdict& verdict,
                    std::string fix) {
  const bool spellable = detail::is_utf8_text(fix);
  if (!spellable) {
    fix = comment(name_is_not_utf8);
  }
  fix.erase(fix.find_last_not_of('\n') + 1);
  findings_[{place.schema, place.table, place.column, rule}] = {
      {std::string(rule), verdict.severity, verdict.evidence, std::move(fix)},
      place,
      spellable ? verdict.command : ""};
}

void Findings::add(std::string_view rule, const Place& place, const MaybeVerdict& verdict) {
  if (verdict && is_news(rule, place, verdict)) {
    keep(rule, place, *verdict, verdict->fix());
  }
}

// A shared fix's SQL is given once: it can be long, and must not be run twice.
void Findings::add(std::string_view rule, const Column& column, const MaybeVerdict& verdict) {
  if (!verdict || !is_news(rule, column.place(), verdict)) {
    return;
  }
  if (const auto given = pointers_.find({&column, verdict->shared_fix}); given != pointers_.end()) {
    keep(rule, column.place(), *verdict, given->second);
    return;
  }
  if (!verdict->shared_fix.empty()) {
    const std::string pointer =
        comment(fmt::format("The fix for {} on {} covers this.", rule, title_of(column)));
    for (const Column* member : columns_tied_to(column)) {
      pointers_[{member, verdict->shared_fix}] = pointer;
    }
  }
  keep(rule, column.place(), *verdict, verdict->fix());
}

std::vector<AuditFinding> Findings::sorted() && {
  const auto place_of = [](const AuditFinding& finding) {
    return std::tuple(finding.place.schema, finding.place.table, finding.place.column);
  };
  // Each fix restates the column as it is now, and so would undo another's change of its type.
  std::map<std::tuple<std::string, std::string, std::string>, int> alterations;
  for (const auto& [key, finding] : findings_) {
    alterations[place_of(finding)] += alters_table(finding) ? 1 : 0;
  }
  std::vector<AuditFinding> all;
  for (const Severity severity : {Severity::error, Severity::warning, Severity::note}) {
    for (const auto& [key, finding] : findings_) {
      if (finding.severity != severity) {
        continue;
      }
      all.push_back(finding);
      if (alters_table(finding) && alterations[place_of(finding)] > 1) {
        all.back().fix.insert(
            0, comment("Another fix alters this column too. Run one, then audit again."));
      }
    }
  }
  return all;
}

}  // namespace idmill::db::auditing
