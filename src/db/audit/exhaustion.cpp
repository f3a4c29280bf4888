#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "analysis/scan/scan_findings.hpp"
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
      if (column->holds == Holds::integer && (room < 0 || (room == 0 && !limit.column))) {
        limit = {value, column};
      }
    }
  }
  return limit;
}

/// Whether it was given a range of its own, as each shard's sequence may be.
bool has_own_range(const CounterState& state, const Limit& limit) {
  const Whole size = state.ascending ? state.bound + 1 : -state.bound;
  const bool ends_with_type = size == 0x1p15L || size == 0x1p31L;
  return limit.column == nullptr && !ends_with_type &&
         (state.ascending ? state.first > 1 : state.first < -1);
}

Whole origin_of(const CounterState& state, const Limit& limit) {
  if (has_own_range(state, limit)) {
    return state.first;
  }
  return state.ascending ? std::min(0.0L, state.start) : std::max(0.0L, state.start);
}

std::string widen_sequence(Engine engine, const Counter& counter, const CounterState& state) {
  return fmt::format("ALTER SEQUENCE {} {}NO {}", counter.sequence,
                     engine == Engine::postgresql ? "AS bigint " : "",
                     state.ascending ? "MAXVALUE" : "MINVALUE");
}

std::string widening(const Connection& connection, const Counter& counter,
                     const CounterState& state, const Limit& limit) {
  const Engine engine = connection.engine();
  // MariaDB's sequences stop two short of the type's limit.
  if (std::abs(limit.value) >= bigint_max - 2) {
    return comment(
        "No integer is wider. Find out what skips so many values, then renumber the rows or move "
        "to UUIDs (on PostgreSQL: idmill db migrate plan).");
  }
  if (has_own_range(state, limit)) {
    return comment("Give sequence " + counter.sequence +
                   " a range that is free. Lifting its limit could repeat another's values.");
  }
  if (!counter.column) {
    return comment("First see that whatever stores its values can hold larger ones.") +
           widen_sequence(engine, counter, state) + ";\n";
  }
  Script script(connection, *counter.column);
  // MySQL's foreign keys need the same sign on both sides.
  const std::string type = counter.column->least == 0 ? "bigint unsigned" : "bigint";
  for (const Column* column : script.family()) {
    if (column->holds == Holds::integer && column->most < bigint_max) {
      script.retype(*column, type);
    }
  }
  if (!counter.sequence.empty()) {
    script.add(widen_sequence(engine, counter, state));
  }
  return script.text("Changing a column's type rewrites its table, and blocks writes meanwhile.",
                     true);
}

}  // namespace

MaybeVerdict judge_counter(const Connection& connection, const Counter& counter,
                           const CounterState& state) {
  const Limit limit = smallest_limit(counter, state);
  // Starting again is what a cycling sequence is for, unless its values must be unique.
  if (state.cycles && limit.value == state.bound &&
      !(counter.column && refuses_repeats(*counter.column))) {
    return std::nullopt;
  }
  const Whole origin = origin_of(state, limit);
  const Whole used =
      limit.value == origin ? 1 : std::min(1.0L, (state.last - origin) / (limit.value - origin));
  if (used <= 0.5L) {
    return std::nullopt;
  }
  const std::string holder =
      limit.column ? fmt::format("{} ({})", title_of(*limit.column), limit.column->type)
                   : "sequence " + counter.sequence;
  return Verdict{
      .severity = used > 0.8L ? Severity::error : Severity::warning,
      .evidence = fmt::format("{} of the values are used: the latest is {}, and {} stops at {}",
                              detail::percent_text(static_cast<double>(used)),
                              with_commas(state.last), holder, with_commas(limit.value)),
      .fix = [&connection, &counter, state,
              limit] { return widening(connection, counter, state, limit); },
  };
}

std::string with_commas(Whole number) {
  std::string text = fmt::format("{:.0f}", std::abs(number));
  for (std::size_t end = text.size(); end > 3; end -= 3) {
    text.insert(end - 3, ",");
  }
  return (number < 0 ? "-" : "") + text;
}

}  // namespace idmill::db::auditing
