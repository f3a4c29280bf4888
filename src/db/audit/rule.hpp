#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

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
  Database& database;
  CollationProbe& collations;
  const Column& column;
  const Contents& contents;
  /// Those of the column that it refers to, or null.
  const Contents* parent_contents = nullptr;
  const TableSize& size;
  /// Whether new rows can go anywhere among this column's values in the primary key.
  bool leads_key = false;
};

struct Verdict {
  Severity severity = Severity::warning;
  std::string evidence;
  /// Not called for a column that another finding's fix covers.
  std::function<std::string()> fix;
  /// Names a fix that covers every column tied to this one; empty for one that does not.
  std::string_view shared_fix;
  /// See AuditFinding.
  std::string command;
};

using MaybeVerdict = std::optional<Verdict>;

struct Rule {
  std::string_view name;
  MaybeVerdict (*judge)(const Subject&);
};

/// Every rule that reads a sample.
std::span<const Rule> sample_rules();

/// Those of them that read how the ids are spelled and stored, in spellings.cpp.
MaybeVerdict judge_text(const Subject& s);
MaybeVerdict judge_spellings(const Subject& s);
MaybeVerdict judge_width(const Subject& s);

// The rest need no sample.

/// A counter's state, as it was read.
struct Counted {
  const Counter& counter;
  CounterState state;
};

MaybeVerdict judge_exhaustion(Database& database, const Counted& counted);
MaybeVerdict judge_counter_behind(Database& database, const Counted& counted);
/// `counted` is null when no counter is known to feed the key.
MaybeVerdict judge_key_limit(Database& database, const Column& key, const Counted* counted);

struct Link {
  const Column& column;
  const Column& parent;
  enum class By { foreign_key, name_and_values, name, type_column } by;
};

/// Each foreign key's pairs of columns, and the likely links whose type differs from their
/// parent's.
std::vector<Link> links_in(Database& database, const std::function<bool(const Column&)>& is_wanted);
/// The parent's sample and its counter are each null where it has none.
MaybeVerdict judge_link_width(Database& database, const Link& link, const Contents* parent_contents,
                              const Counted* parent_counter);
MaybeVerdict judge_link_type(const Link& link);

MaybeVerdict judge_declared_type(Database& database, const Column& column);
MaybeVerdict judge_missing_key(const Table& table);
MaybeVerdict judge_missing_index(const Database& database, const ForeignKey& key);

/// The function that the column's default calls to make a UUID, if it does no more; or empty.
std::string uuid_function_of(const Column& column);

}  // namespace idmill::db::auditing
