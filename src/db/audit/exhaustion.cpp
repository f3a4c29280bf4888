#include <fmt/core.h>

#include <algorithm>

#include "analysis/scan/scan_findings.hpp"
#include "db/audit/fixes.hpp"
#include "db/audit/rule.hpp"
#include "db/audit/script.hpp"

namespace idmill::db::auditing {
namespace {

struct Limit {
  Whole value = 0;
  /// Null when it is the sequence's own.
  const Column* column = nullptr;
};

Limit smallest_limit(const Counter& counter, const CounterState& state) {
  Limit limit{state.bound, counter.sequence.empty() ? counter.column : nullptr};
  if (counter.column) {
    for (const Column* column : descendants_of(*counter.column)) {
      const Whole value = state.ascending ? column->most : column->least;
      const Whole room = state.ascending ? value - limit.value : limit.value - value;
      if (column->most > 0 && (room < 0 || (room == 0 && !limit.column))) {
        limit = {value, column};
      }
    }
  }
  return limit;
}

/// Whether it was given a range of its own, as each shard's sequence may be.
bool has_own_range(const CounterState& state, const Limit& limit) {
  const Whole size = state.ascending ? state.bound + 1 : -state.bound;
  const bool ends_with_type = size == Whole{1} << 15 || size == Whole{1} << 31;
  return limit.column == nullptr && !ends_with_type &&
         (state.ascending ? state.first > 1 : state.first < -1);
}

Whole origin_of(const CounterState& state, const Limit& limit) {
  if (has_own_range(state, limit)) {
    return state.first;
  }
  return state.ascending ? std::min<Whole>(0, state.start) : std::max<Whole>(0, state.start);
}

std::string widen_sequence(Engine engine, const Counter& counter, const CounterState& state) {
  return fmt::format("ALTER SEQUENCE {} {}NO {}", counter.sequence,
                     engine == Engine::postgresql ? "AS bigint " : "",
                     state.ascending ? "MAXVALUE" : "MINVALUE");
}

bool is_widest(Whole limit) {
  // MariaDB's sequences stop two short of the type's limit.
  return magnitude(limit) >= bigint_max - 2;
}

/// `counted` is null when no counter is to be widened with the column.
std::string widening(Database& database, const Column& column, const Counted* counted) {
  Script script(database, columns_tied_to(column));
  // MySQL's foreign keys need the same sign on both sides.
  widen_to_bigint(script, column.least == 0);
  if (counted && !counted->counter.sequence.empty()) {
    script.add(widen_sequence(database.engine(), counted->counter, counted->state));
  }
  return script.text("Changing a column's type rewrites its table, and blocks writes meanwhile.",
                     true);
}

std::string no_wider_type() {
  return comment(
      "No integer is wider. Find out what skips so many values, then renumber the rows or move "
      "to UUIDs (idmill db migrate plan).");
}

std::string exhaustion_fix(Database& database, const Counted& counted, const Limit& limit) {
  const auto& [counter, state] = counted;
  if (is_widest(limit.value)) {
    return no_wider_type();
  }
  if (has_own_range(state, limit)) {
    return comment("Give sequence " + counter.sequence +
                   " a range that is free. Lifting its limit could repeat another's values.");
  }
  if (!counter.column) {
    return comment("First see that whatever stores its values can hold larger ones.") +
           widen_sequence(database.engine(), counter, state) + ";\n";
  }
  return widening(database, *counter.column, &counted);
}

Severity severity_at(double used) { return used > 0.8 ? Severity::error : Severity::warning; }

/// The distances between neighbours, the least first.
std::vector<Whole> gaps_in(const std::vector<Whole>& values) {
  std::vector<Whole> gaps;
  for (std::size_t i = 1; i < values.size(); ++i) {
    gaps.push_back(magnitude(values[i] - values[i - 1]));
  }
  std::ranges::sort(gaps);
  return gaps;
}

/// Hashes and random numbers come near the limit by chance, and never run out.
bool is_scattered(const Column& key, const Ends& ends) {
  const std::vector<Whole> gaps = gaps_in(ends.top);
  if (ends.bottom[0] < key.least / 2 && key.least < 0 && ends.top[0] > key.most / 2) {
    return true;
  }
  const Whole gap = gaps.empty() ? key.most : gaps[gaps.size() / 2];
  const bool steady = gaps.size() > 1 && gaps[gaps.size() / 2 - 1] == gap;
  const bool all_high = ratio(ends.top[0] - ends.bottom[0], key.most) < 0.001 && !gaps.empty();
  const bool too_close = ratio(key.most - ends.top[0], gap) < 1e-5;
  return gap > 100 && !steady && !all_high && !too_close;
}

}  // namespace

MaybeVerdict judge_exhaustion(Database& database, const Counted& counted) {
  const auto& [counter, state] = counted;
  const Limit limit = smallest_limit(counter, state);
  // Starting again is what a cycling sequence is for, unless its values must be unique.
  if (state.cycles && limit.value == state.bound &&
      !(counter.column && refuses_repeats(*counter.column))) {
    return std::nullopt;
  }
  const Whole origin = origin_of(state, limit);
  const double used =
      limit.value == origin ? 1 : std::min(1.0, ratio(state.last - origin, limit.value - origin));
  if (used <= 0.5) {
    return std::nullopt;
  }
  const std::string holder =
      limit.column ? typed_title_of(*limit.column) : "sequence " + counter.sequence;
  return Verdict{
      .severity = severity_at(used),
      .evidence = fmt::format("{} of the values are used: the latest is {}, and {} stops at {}",
                              detail::percent_text(used), with_commas(state.last), holder,
                              with_commas(limit.value)),
      .fix = [&database, &counted, limit] { return exhaustion_fix(database, counted, limit); },
      .command = limit.column && counter.column
                     ? migration_command(database, *counter.column, "bigint")
                     : "",
  };
}

MaybeVerdict judge_key_limit(Database& database, const Column& key, const Counted* counted) {
  // A postcode or a port number fills its type by design. So may a rowid, which cannot run out.
  const bool may_be_code =
      key.most < (Whole{1} << 31) - 1 || key.base_type == "numeric" || key.base_type == "decimal";
  if (key.holds != Holds::integer || !key.unique || !key.parents.empty() || key.most == whole_max ||
      database.engine() == Engine::sqlite ||
      ((may_be_code || key.primary == 0) && !is_named_id(key))) {
    return std::nullopt;
  }
  const Ends& ends = database.ends_of(key);
  if (ends.top.empty() || ends.top[0] <= key.most / 2) {
    return std::nullopt;
  }
  const double used = ratio(ends.top[0], key.most);
  const bool at_limit = used > 0.999;
  const bool alone = ends.top.size() == 1 || ends.top[1] <= key.most / 2;
  if (ends.top.size() == 1 ? used < 0.95 : is_scattered(key, ends)) {
    return std::nullopt;
  }
  // One high value may be a marker. It stops only code that adds one to the greatest.
  const bool marker = alone && (counted != nullptr || !at_limit);
  const bool counts_up = counted != nullptr && counted->state.ascending &&
                         !has_own_range(counted->state, {counted->state.bound});
  return Verdict{
      .severity = marker ? Severity::warning : severity_at(used),
      .evidence = fmt::format("the greatest key is {}, and {} stops at {}{}",
                              with_commas(ends.top[0]), typed_title_of(key), with_commas(key.most),
                              alone ? "; no other key is past half of that" : ""),
      .fix =
          [&database, &key, counter = counts_up ? counted : nullptr] {
            return is_widest(key.most) ? no_wider_type() : widening(database, key, counter);
          },
      .command = migration_command(database, key, "bigint"),
  };
}

}  // namespace idmill::db::auditing
