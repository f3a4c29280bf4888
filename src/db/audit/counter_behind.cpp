#include <fmt/core.h>

#include <algorithm>

#include "db/audit/rule.hpp"
#include "db/audit/script.hpp"

namespace idmill::db::auditing {
namespace {

constexpr Whole values_looked_ahead = 1'000'000;
/// So few go by in a day of all but the quietest use.
constexpr Whole values_at_once = 1000;

bool is_ahead(Whole key, const CounterState& state) {
  return state.ascending ? key >= state.next : key <= state.next;
}

/// The first key that the sequence will give again, from `from` on.
std::optional<Whole> first_clash(Database& database, const Column& column,
                                 const CounterState& state, Whole from) {
  const Ordering index = ordering_by(database.connection(), column);
  const Whole far = from + values_looked_ahead * state.step;
  const Whole least = std::max(state.ascending ? from : std::max(far, state.bound), column.least);
  const Whole most = std::min(state.ascending ? std::min(far, state.bound) : from, column.most);
  // Sequences that step past each other share a table soundly, as the nodes of a cluster do.
  for (const Row& row : database.connection().query(
           fmt::format("SELECT {0} FROM {1}{2} WHERE {0} BETWEEN {3} AND {4} ORDER BY {0} "
                       "{5} LIMIT 1000",
                       index.order, source_of(database.engine(), *column.table), index.hint, least,
                       most, state.ascending ? "" : "DESC"))) {
    if ((whole_of(row[0]) - state.next) % state.step == 0) {
      return whole_of(row[0]);
    }
  }
  return std::nullopt;
}

/// Rows that were inserted since the sequence was read are ahead of that reading. So a clash counts
/// only if it is still ahead of a later one.
std::optional<Whole> lasting_clash(Database& database, const Counter& counter,
                                   CounterState& state) {
  Whole from = state.next;
  for (int tries = 0; tries < 5; ++tries) {
    const std::optional<Whole> clash = first_clash(database, *counter.column, state, from);
    const Whole before = state.next;
    state = clash ? read_state(database.connection(), counter) : state;
    if (!clash || is_ahead(*clash, state)) {
      return clash;
    }
    from = state.next + 4 * (state.next - before);
  }
  return std::nullopt;
}

std::string catch_up(Database& database, const Counter& counter, const CounterState& state) {
  const Column& column = *counter.column;
  const Ends& ends = database.ends_of(column);
  const Whole farthest = state.ascending ? ends.top[0] : ends.bottom[0];
  const Whole limit =
      state.ascending ? std::min(state.bound, column.most) : std::max(state.bound, column.least);
  if (ratio(farthest - state.next, limit - state.next) > 0.99) {
    return comment(fmt::format(
        "Restart sequence {} in a range that is free. Past the key {}, it would soon run out.",
        counter.sequence, with_commas(farthest)));
  }
  const std::string advice = comment(
      "This moves the sequence past the keys. Load no rows with keys of their own meanwhile.");
  if (database.engine() != Engine::postgresql) {
    const Whole steps = (farthest - state.next) / state.step;
    return advice + fmt::format("SELECT SETVAL({}, {});\n", counter.sequence,
                                state.next + steps * state.step);
  }
  const std::string name = database.connection().quote_text(counter.sequence);
  const std::string key = fmt::format("(SELECT {}({}) FROM {})", state.ascending ? "max" : "min",
                                      column.sql, column.table->sql);
  if (state.step == 1) {
    return advice +
           fmt::format("SELECT setval({0}, greatest(nextval({0}), {1})::bigint);\n", name, key);
  }
  return advice + fmt::format(
                      "SELECT setval({0}, n + {2} * greatest(0, ({1}::bigint - n) / {2})) "
                      "FROM nextval({0}) n;\n",
                      name, key, state.step);
}

}  // namespace

MaybeVerdict judge_counter_behind(Database& database, const Counted& counted) {
  const Counter& counter = counted.counter;
  const Column* column = counter.column;
  CounterState state = counted.state;
  // An auto-increment moves past every key by itself. A ring is meant to meet old values.
  if (!column || !column->key || counter.sequence.empty() || state.step == 0 ||
      (state.cycles && !column->unique)) {
    return std::nullopt;
  }
  const Ends& ends = database.ends_of(*column);
  std::optional<Whole> clash;
  if (!ends.top.empty() && is_ahead(state.ascending ? ends.top[0] : ends.bottom[0], state)) {
    database.read_rows(*column->table, [&] { clash = lasting_clash(database, counter, state); });
  }
  if (!clash) {
    return std::nullopt;
  }
  const Whole values_left = (*clash - state.next) / state.step;
  const bool fails = refuses_repeats(*column);
  const std::string when =
      values_left == 0
          ? "which is a key already"
          : fmt::format("and after {} value{} it reaches the key {}", with_commas(values_left),
                        values_left == 1 ? "" : "s", with_commas(*clash));
  return Verdict{
      .severity = fails && values_left < values_at_once ? Severity::error : Severity::warning,
      .evidence = fmt::format("sequence {} gives {} next, {}: that insert {}", counter.sequence,
                              with_commas(state.next), when, fails ? "fails" : "repeats an id"),
      .fix = [&database, &counter, state] { return catch_up(database, counter, state); },
  };
}

}  // namespace idmill::db::auditing
