#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "db/audit/collations.hpp"
#include "db/audit/contents.hpp"
#include "idmill/finding.hpp"

namespace idmill::db::auditing {

struct TableSize {
  double rows = 0;
  /// "1,000 rows", "about 1,200,000 rows" or "at least 1,000,000 rows".
  std::string text;
};

/// A sampled column, and all that a rule may consult.
struct Subject {
  const Connection& connection;
  CollationProbe& collations;
  Timestamp now;
  const Column& column;
  const Contents& contents;
  const TableSize& size;
  /// Whether new rows can go anywhere among this column's values in the primary key.
  bool leads_key = false;
};

struct Verdict {
  Severity severity = Severity::warning;
  std::string evidence;
  /// Not called for a column that another finding's fix covers.
  std::function<std::string()> fix;
  /// Names a fix that covers the column's whole family; empty for one that does not.
  std::string_view family_fix;
};

using MaybeVerdict = std::optional<Verdict>;

struct Rule {
  std::string_view name;
  MaybeVerdict (*judge)(const Subject&);
};

/// Every rule that reads a sample.
std::span<const Rule> sample_rules();

/// `sequence-exhaustion`, the one that does not.
MaybeVerdict judge_counter(const Connection& connection, const Counter& counter,
                           const CounterState& state);

/// "2,147,483,647".
std::string with_commas(Whole number);

}  // namespace idmill::db::auditing
