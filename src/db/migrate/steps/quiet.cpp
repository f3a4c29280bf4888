#include "db/migrate/steps/quiet.hpp"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <memory>

#include "text/iso8601.hpp"

namespace idmill::db::migrate {
namespace {

std::string rounded_span(std::int64_t seconds) {
  constexpr std::int64_t minute = 60;
  constexpr std::int64_t hour = 60 * minute;
  constexpr std::int64_t day = 24 * hour;
  if (seconds < 2 * minute) {
    return std::to_string(std::max<std::int64_t>(seconds, 0)) + " s";
  }
  if (seconds < 2 * hour) {
    return std::to_string(seconds / minute) + " min";
  }
  return seconds < 2 * day ? std::to_string(seconds / hour) + " h" : count_of(seconds / day, "day");
}

std::string time_ago(const OldWrites& writes, std::int64_t second) {
  return rounded_span(writes.now - second) + " ago, at " + second_in_utc(second);
}

/// The record counts whole seconds, so a write may be up to one second younger than it says.
bool is_within(Seconds span, const OldWrites& writes, const std::optional<std::int64_t>& second) {
  return second && Seconds(static_cast<double>(writes.now - *second - 1)) < span;
}

std::string quiet_headline(const Migration& migration, Seconds quiet_for) {
  const auto seconds = std::llround(std::ceil(std::min(quiet_for.count(), 1e15)));
  // Without published views, a build that keeps the names cannot start before `contract`.
  const bool pauses = migration.keeps_names() && migration.postgresql.published.empty();
  return "cannot contract until nothing has written by integers alone for " +
         rounded_span(seconds) + ", because such code fails for good afterwards. " +
         (pauses ? "Stop the old build, and give a short --quiet-for, such as 5s, to keep the "
                   "pause short"
                 : "Move it to the UUIDs and wait, or give a shorter --quiet-for");
}

Proof quiet_proof(Mover& mover) {
  const Seconds quiet_for = mover.draft().live.options.quiet_for;
  const auto recent = [read = mover.old_writes(), quiet_for] {
    Strings faults;
    for (const OldWrites& writes : read()) {
      if (!writes.recorded || is_within(quiet_for, writes, writes.began) ||
          is_within(quiet_for, writes, writes.integers)) {
        faults.push_back(describe_writes(writes));
      }
    }
    return faults;
  };
  return {.code = Code::not_quiet,
          .headline = quiet_headline(mover.draft().migration, quiet_for),
          .search = recent};
}

bool wants_quiet(Mover& mover) {
  return mover.draft().migration.is_rekey() && mover.draft().live.options.quiet_for > Seconds(0);
}

}  // namespace

std::string second_in_utc(std::int64_t second) {
  return detail::to_iso8601(Timestamp(std::chrono::seconds(second)), 0);
}

std::vector<OldWrites> old_writes_of(Planner& planner, Migration migration) {
  if (!migration.is_rekey() || migration.stage < Stage::expanded ||
      migration.stage == Stage::rolling_back || migration.past_return()) {
    return {};
  }
  return planner.mover(migration, Step::status)->old_writes()();
}

std::string describe_writes(const OldWrites& writes) {
  std::string text = shown(writes.table);
  if (!writes.recorded) {
    return text + " has no record of its writes that this user can read: `verify` starts one";
  }
  if (writes.integers) {
    text += " was last written by integers alone " + time_ago(writes, *writes.integers);
  } else if (writes.began) {
    text += " has had a record of its writes only since " + time_ago(writes, *writes.began);
  } else {
    text += " has not been written by integers alone since `expand`";
  }
  if (writes.keyless) {
    text += "; a row was inserted with neither key, which either build may do, " +
            time_ago(writes, *writes.keyless);
  }
  return text;
}

void require_quiet(Mover& mover) {
  if (!wants_quiet(mover)) {
    return;
  }
  StepDraft& draft = mover.draft();
  for (const OldWrites& writes : mover.old_writes()()) {
    if (writes.keyless && is_within(draft.live.options.quiet_for, writes, writes.keyless)) {
      draft.plan.notes.push_back("warning: a row of " + shown(writes.table) +
                                 " was inserted with neither key " +
                                 time_ago(writes, *writes.keyless) +
                                 ". If that code reads the new row's integer, contract breaks it");
    }
  }
  mover.record_old_writes();
  check_quiet(mover);
}

void check_quiet(Mover& mover) {
  if (wants_quiet(mover)) {
    mover.draft().add("check that nothing has written by integers alone within --quiet-for",
                      quiet_proof(mover));
  }
}

std::function<void()> quiet_recheck(Mover& mover) {
  if (!wants_quiet(mover)) {
    return {};
  }
  return
      [proof = quiet_proof(mover)] { refuse_if_any(proof.code, proof.headline, proof.search()); };
}

}  // namespace idmill::db::migrate
