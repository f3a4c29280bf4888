#include "idmill/db/audit.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <deque>
#include <iterator>
#include <map>
#include <set>

#include "db/audit/findings.hpp"
#include "db/audit/rule.hpp"

namespace idmill::db {
namespace auditing {
namespace {

struct SampledColumn {
  const Column* column;
  Contents contents;
  TableSize size;
  bool leads_key;
};

TableSize size_of(const Sample& sample) {
  if (sample.rows_exact || sample.rows_capped) {
    return {sample.rows,
            fmt::format("{}{} row{}", sample.rows_capped ? "at least " : "",
                        with_commas(std::llround(sample.rows)), sample.rows == 1 ? "" : "s")};
  }
  const double step = std::pow(10, std::floor(std::log10(std::max(sample.rows, 10.0))) - 1);
  const auto rounded = static_cast<Whole>(std::round(sample.rows / step) * step);
  return {sample.rows, "about " + with_commas(rounded) + " rows"};
}

/// In a key such as (tenant, id), the first column that varies from row to row sets where rows go.
const Column* leading_column(const Sample& sample, const std::vector<Contents>& contents) {
  const Column* leader = nullptr;
  for (std::size_t i = 0; i < contents.size(); ++i) {
    const Column* column = sample.columns[i];
    if (column->primary != 0 && (column->unique || contents[i].variety > 0.2) &&
        (!leader || column->primary < leader->primary)) {
      leader = column;
    }
  }
  return leader;
}

class Auditor {
 public:
  Auditor(std::string_view url, const AuditOptions& options)
      : options_(options),
        database_(url, options),
        collations_(database_),
        ignored_(options.ignore, database_.schema()),
        findings_(ignored_) {}

  AuditReport run() && {
    const Schema& schema = database_.schema();
    report_.server = describe_server(database_.connection());
    for (const Counter& counter : schema.counters) {
      if (!ignored_.covers("", counter.place)) {
        judge(counter);
      }
    }
    std::size_t done = 0;
    for (const auto& [name, table] : schema.tables) {
      if (options_.progress) {
        options_.progress(done++, schema.tables.size());
      }
      if (!ignored_.covers("", {table.schema, table.name})) {
        judge(table);
        sample(table);
      }
    }
    // A shared fix goes with the column that the others refer to.
    for (const bool roots : {true, false}) {
      for (const SampledColumn& each : sampled_) {
        if (each.column->parents.empty() == roots) {
          judge(each);
        }
      }
    }
    const auto is_wanted = [&](const Column& column) {
      return !ignored_.covers("", column.place());
    };
    for (const Link& link : links_in(database_, is_wanted)) {
      findings_.add(rule::narrow_link, link.column,
                    judge_link_width(database_, link, contents_of_column(&link.parent),
                                     counter_of(link.parent)));
      findings_.add(rule::wrong_id_type, link.column, judge_link_type(link));
    }
    report_.findings = std::move(findings_).sorted();
    std::ranges::copy_if(database_.unread(), std::back_inserter(report_.unread),
                         [&](const Unread& each) { return !ignored_.covers("", each.place); });
    return std::move(report_);
  }

 private:
  void judge(const Counter& counter) {
    CounterState state;
    if (!database_.attempt(counter.place,
                           [&] { state = read_state(database_.connection(), counter); })) {
      // A sequence that cannot be read has come at least as far as its column.
      if (!counter.column || database_.ends_of(*counter.column).top.empty()) {
        return;
      }
      state = {.last = database_.ends_of(*counter.column).top[0]};
    }
    const Counted& counted = counted_.emplace(counter.column, Counted{counter, state})->second;
    const MaybeVerdict exhaustion = judge_exhaustion(database_, counted);
    if (exhaustion) {
      exhausted_.insert(counter.column);
    }
    if (!is_inherited(counter)) {
      findings_.add(rule::sequence_exhaustion, counter.place, exhaustion);
    }
    findings_.add(rule::sequence_behind, counter.place, judge_counter_behind(database_, counted));
  }

  void judge(const Table& table) {
    const auto keys = static_cast<std::size_t>(std::ranges::count_if(table.columns, &Column::key));
    report_.columns += keys;
    report_.tables += keys == 0 ? 0 : 1;
    findings_.add(rule::no_primary_key, Place{table.schema, table.name}, judge_missing_key(table));
    for (const ForeignKey* key : table.foreign_keys) {
      if (const MaybeVerdict verdict = judge_missing_index(database_, *key)) {
        findings_.add(rule::unindexed_foreign_key, *key->columns.front(), verdict);
      }
    }
    for (const Column& column : table.columns) {
      findings_.add(rule::wrong_id_type, column, judge_declared_type(database_, column));
      if (column.key && !exhausted_.contains(&column)) {
        findings_.add(rule::key_near_limit, column,
                      judge_key_limit(database_, column, counter_of(column)));
      }
    }
  }

  void sample(const Table& table) {
    Sample sample;
    if (std::ranges::none_of(table.columns, may_hold_ids) || !database_.read_rows(table, [&] {
          sample = sample_table(database_.connection(), table, database_.now());
        })) {
      return;
    }
    if (sample.head_only) {
      database_.list_unread({table.schema, table.name},
                            "only its first rows were read: no index reaches the rest");
    }
    std::vector<Contents> contents = contents_of(sample, database_.now());
    const Column* leader = leading_column(sample, contents);
    for (std::size_t i = 0; i < contents.size(); ++i) {
      const Column* column = sample.columns[i];
      if (sample.rows_capped && contents[i].find(Kind::nanoid)) {
        database_.list_unread(
            column->place(),
            "the risk of a collision rests on too low a count of rows; ANALYZE the table");
      }
      if (may_hold_ids(*column)) {
        sampled_.push_back({column, std::move(contents[i]), size_of(sample), column == leader});
        contents_[column] = &sampled_.back().contents;
      }
    }
  }

  const Counted* counter_of(const Column& column) const {
    const auto found = counted_.find(&column);
    return found == counted_.end() ? nullptr : &found->second;
  }

  /// Whether it only repeats, for a table that inherits, the counter of the table above.
  bool is_inherited(const Counter& counter) const {
    return counter.column != nullptr && counter.column->inherited &&
           std::ranges::any_of(database_.schema().counters, [&](const Counter& other) {
             return other.sequence == counter.sequence &&
                    other.column == copies_of(*counter.column)[0];
           });
  }

  const Contents* contents_of_column(const Column* column) const {
    const auto found = contents_.find(column);
    return found == contents_.end() ? nullptr : found->second;
  }

  void judge(const SampledColumn& sampled) {
    const Column& column = *sampled.column;
    const Subject subject{
        .database = database_,
        .collations = collations_,
        .column = column,
        .contents = sampled.contents,
        .parent_contents = column.parents.empty() ? nullptr : contents_of_column(column.parents[0]),
        .size = sampled.size,
        .leads_key = sampled.leads_key};
    for (const Rule& each : sample_rules()) {
      findings_.add(each.name, column, each.judge(subject));
    }
  }

  const AuditOptions& options_;
  Database database_;
  CollationProbe collations_;
  Ignored ignored_;
  Findings findings_;
  std::multimap<const Column*, Counted> counted_;
  std::set<const Column*> exhausted_;
  std::deque<SampledColumn> sampled_;
  std::map<const Column*, const Contents*> contents_;
  AuditReport report_;
};

}  // namespace
}  // namespace auditing

AuditReport audit(std::string_view url, const AuditOptions& options) {
  if (options.timeout.count() <= 0 || options.timeout > std::chrono::days(1)) {
    throw Error(Errc::invalid_argument, "the timeout must be from a millisecond to a day");
  }
  return auditing::Auditor(url, options).run();
}

}  // namespace idmill::db
