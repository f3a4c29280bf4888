#include "idmill/db/audit.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <tuple>

#include "db/audit/rule.hpp"
#include "db/audit/script.hpp"

namespace idmill::db {
namespace auditing {
namespace {

using std::chrono::milliseconds;

constexpr milliseconds least_catalog_timeout{60'000};
/// Waiting for a lock holds up whoever queues behind.
constexpr milliseconds longest_lock_wait{1000};

struct SampledColumn {
  const Column* column;
  Contents contents;
  TableSize size;
  bool leads_key;
};

TableSize size_of(const Sample& sample) {
  if (sample.rows_exact || sample.rows_capped) {
    return {sample.rows, fmt::format("{}{} row{}", sample.rows_capped ? "at least " : "",
                                     with_commas(sample.rows), sample.rows == 1 ? "" : "s")};
  }
  const double step = std::pow(10, std::floor(std::log10(std::max(sample.rows, 10.0))) - 1);
  return {sample.rows, "about " + with_commas(std::round(sample.rows / step) * step) + " rows"};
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

/// Each fix restates the column as it is now, and so would undo another's change of its type.
void warn_of_rival_fixes(std::span<AuditFinding> findings) {
  const auto alters = [](const AuditFinding& finding) {
    return finding.fix.find("\nALTER TABLE ") != std::string::npos;
  };
  if (std::ranges::count_if(findings, alters) < 2) {
    return;
  }
  for (AuditFinding& finding : findings) {
    if (alters(finding)) {
      finding.fix.insert(0,
                         comment("Another fix alters this column too. Run one, then audit again."));
    }
  }
}

class Auditor {
 public:
  Auditor(std::string_view url, const AuditOptions& options)
      : options_(options),
        connection_(connect(url, {.read_only = true})),
        collations_(*connection_, std::bind_front(&Auditor::attempt, this)) {}

  AuditReport run() && {
    report_.server = describe_server(*connection_);
    read_catalog();
    for (const Counter& counter : schema_.counters) {
      judge(counter);
    }
    std::size_t done = 0;
    for (const auto& [name, table] : schema_.tables) {
      if (options_.progress) {
        options_.progress(done++, schema_.tables.size());
      }
      visit(table);
    }
    // A family's fix goes with the column that the others refer to.
    for (const bool roots : {true, false}) {
      for (const SampledColumn& each : sampled_) {
        if (each.column->parents.empty() == roots) {
          judge(each);
        }
      }
    }
    std::ranges::sort(report_.findings, [](const AuditFinding& a, const AuditFinding& b) {
      return std::tie(b.severity, a.place.schema, a.place.table, a.place.column, a.rule) <
             std::tie(a.severity, b.place.schema, b.place.table, b.place.column, b.rule);
    });
    return std::move(report_);
  }

 private:
  void prepare_session() {
    const Engine engine = connection_->engine();
    if (engine == Engine::postgresql) {
      // With row security off, a table that policies would filter fails rather than looks sound.
      for (const char* name : {"row_security", "jit", "quote_all_identifiers"}) {
        connection_->set(name, "off");
      }
      connection_->set("search_path", "pg_catalog");
      connection_->set("max_parallel_workers_per_gather", "0");
      connection_->set("lock_timeout",
                       std::to_string(std::min(options_.timeout, longest_lock_wait).count()));
      // Such a database keeps bytes of any encoding, and refuses to send those that are not UTF-8.
      if (connection_->query_value("SHOW server_encoding").text() == "SQL_ASCII") {
        connection_->set("client_encoding", "SQL_ASCII");
      }
    } else if (engine != Engine::sqlite) {
      connection_->set("sql_mode", "''");
    }
    if (engine == Engine::mariadb) {
      // It would turn a long IN list into a join that may scan.
      connection_->set("in_predicate_conversion_threshold", "0");
    }
  }

  bool attempt(const Place& place, const std::function<void()>& read) {
    return schema::try_reading(report_.unread, place, read);
  }

  void read_catalog() {
    connection_->set_timeout(std::max(options_.timeout, least_catalog_timeout));
    prepare_session();
    schema_ = schema::read_schema(*connection_);
    report_.unread = std::move(schema_.unread);
    connection_->set_timeout(options_.timeout);
  }

  void judge(const Counter& counter) {
    std::optional<CounterState> state = counter.state;
    if (!state && !attempt(counter.place, [&] { state = read_state(*connection_, counter); })) {
      state = state_from_rows(counter);
    }
    if (const auto verdict = state ? judge_counter(*connection_, counter, *state) : std::nullopt) {
      add_finding("sequence-exhaustion", counter.place, *verdict, verdict->fix());
    }
  }

  /// A sequence that cannot be read has come at least as far as its column.
  std::optional<CounterState> state_from_rows(const Counter& counter) {
    std::optional<CounterState> state;
    if (const Column* column = counter.column; column && column->ordered_by) {
      std::vector<Unread> listed_already;
      schema::try_reading(listed_already, counter.place, [&] {
        state = {.last = whole_of(connection_->query_value("SELECT max(" + column->sql + ") FROM " +
                                                           column->table->sql))};
      });
    }
    return state;
  }

  void visit(const Table& table) {
    const auto keys = static_cast<std::size_t>(std::ranges::count_if(table.columns, &Column::key));
    report_.columns += keys;
    report_.tables += keys == 0 ? 0 : 1;
    if (std::ranges::none_of(table.columns, may_hold_ids)) {
      return;
    }
    const Place place{table.schema, table.name};
    if (table.partitioned && std::ranges::any_of(table.tree(), &Table::foreign)) {
      report_.unread.push_back(
          {place, "it has a foreign partition, which a sample would read in full"});
      return;
    }
    Sample sample;
    if (attempt(place, [&] { sample = sample_table(*connection_, table, now_); })) {
      keep(place, sample);
    }
  }

  void keep(const Place& place, const Sample& sample) {
    if (sample.head_only) {
      report_.unread.push_back({place, "only its first rows were read: no index reaches the rest"});
    }
    std::vector<Contents> contents = contents_of(sample, now_);
    const Column* leader = leading_column(sample, contents);
    for (std::size_t i = 0; i < contents.size(); ++i) {
      const Column* column = sample.columns[i];
      if (sample.rows_capped && contents[i].find(Kind::nanoid)) {
        report_.unread.push_back({column->place(),
                                  "the risk of a collision rests on too low a count of rows; "
                                  "ANALYZE the table"});
      }
      if (may_hold_ids(*column)) {
        sampled_.push_back({column, std::move(contents[i]), size_of(sample), column == leader});
      }
    }
  }

  void judge(const SampledColumn& sampled) {
    const Column& column = *sampled.column;
    const Subject subject{*connection_, collations_,      now_, column, sampled.contents,
                          sampled.size, sampled.leads_key};
    const std::size_t before = report_.findings.size();
    for (const Rule& rule : sample_rules()) {
      if (const MaybeVerdict verdict = rule.judge(subject)) {
        add_finding(rule.name, column.place(), *verdict, fix_for(rule, column, *verdict));
      }
    }
    warn_of_rival_fixes(std::span(report_.findings).subspan(before));
  }

  /// A family's SQL is given once: it can be long, and must not be run twice.
  std::string fix_for(const Rule& rule, const Column& column, const Verdict& verdict) {
    if (const auto given = fixes_given_.find({&column, verdict.family_fix});
        given != fixes_given_.end()) {
      return given->second;
    }
    if (!verdict.family_fix.empty()) {
      const std::string pointer =
          comment(fmt::format("The fix for {} on {} covers this.", rule.name, title_of(column)));
      for (const Column* member : family_of(column)) {
        fixes_given_[{member, verdict.family_fix}] = pointer;
      }
    }
    return verdict.fix();
  }

  void add_finding(std::string_view rule, const Place& place, const Verdict& verdict,
                   std::string fix) {
    fix.erase(fix.find_last_not_of('\n') + 1);
    report_.findings.push_back(
        {{std::string(rule), verdict.severity, verdict.evidence, std::move(fix)}, place});
  }

  const AuditOptions& options_;
  const Timestamp now_ = std::chrono::floor<milliseconds>(std::chrono::system_clock::now());
  std::unique_ptr<Connection> connection_;
  CollationProbe collations_;
  Schema schema_;
  std::vector<SampledColumn> sampled_;
  std::map<std::pair<const Column*, std::string_view>, std::string> fixes_given_;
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
