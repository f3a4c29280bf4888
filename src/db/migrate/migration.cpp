#include "db/migrate/migration.hpp"

#include <algorithm>

namespace idmill::db::migrate {
namespace {

/// By stage.
constexpr auto next_moves = std::to_array<std::string_view>({
    "Run `plan` to see what would happen, then `expand`.",
    "Run `expand` again to finish it, or `rollback`.",
    "Run `backfill`.",
    "Run `verify`.",
    "The application may now read and write UUIDs. Stop here to keep the integer key, or run "
    "`switch`.",
    "Run `switch` again to finish it, or `rollback`.",
    "Once nothing reads or writes the integers, run `contract --yes`. Until then `rollback` is "
    "open.",
    "Run `contract --yes` again to finish it, or `rollback`.",
    "The migration is complete. `cleanup` drops what idmill has left.",
    "Run `rollback` again to finish it.",
});
static_assert(next_moves.size() == names<Stage>.size());

bool has_work_left(const State& state) {
  return state.stage != Stage::contracted || !state.published.empty() ||
         !state.unfilled_views.empty();
}

bool covers(const TableNames& tables, const TableNames& wanted) {
  return std::ranges::all_of(wanted, [&](const TableName& one) { return contains(tables, one); });
}

bool may_start(Step step) {
  return step == Step::plan || step == Step::expand || step == Step::run;
}

std::string list_tables(const State& state) { return shown(state.chosen); }

}  // namespace

Migration find_migration(Planner& planner, const TableNames& named, Step step,
                         const Options& options) {
  Migration migration{.named = named};
  std::vector<State> found;
  for (const State& state : planner.stored_states(named)) {
    const bool concerned = std::ranges::any_of(
        state.chosen, [&](const TableName& table) { return contains(named, table); });
    (concerned ? found : migration.others).push_back(state);
  }
  if (std::ranges::any_of(found, has_work_left)) {
    std::erase_if(found, [](const State& state) { return !has_work_left(state); });
    if (found.size() > 1) {
      refuse(Code::other_migration, "these are separate migrations: give --table for one of them",
             each(found, list_tables));
    }
  }
  migration.state.kind = options.kind.value_or(found.empty() ? Target::v7 : found[0].kind);
  // A finished migration gives way to one that asks for something else.
  if (found.empty() ||
      (may_start(step) && !has_work_left(found[0]) &&
       (found[0].kind != migration.state.kind || !covers(found[0].chosen, named)))) {
    return migration;
  }
  migration.state = found[0];
  const State& state = migration.state;
  // The step that cannot be undone touches no table that it was not told of.
  const bool drops = step == Step::contract || (step == Step::run && options.confirmed);
  if (has_work_left(state) && !options.all &&
      (!covers(state.chosen, named) || (drops && !covers(named, state.chosen)))) {
    refuse(Code::other_options,
           "the migration began with other tables. Give --all, or --table for each of",
           each(state.chosen, [](const TableName& table) { return shown(table); }));
  }
  return migration;
}

bool survey(Planner& planner, Migration& migration, Step step, const Options& options) {
  State& state = migration.state;
  if (state.past_expanding()) {
    return true;
  }
  migration.passed_over = planner.survey(state, migration.named, migration.others);
  if (state.chosen.empty() && !options.all && step != Step::run) {
    refuse(Code::nothing_to_migrate, "there is nothing to migrate",
           each(migration.passed_over, [](const PassedOver& passed) {
             return shown(passed.table) + ": " + passed.reason;
           }));
  }
  return !state.chosen.empty();
}

std::vector<Step> steps_ahead(const State& state) {
  const Stage stage = state.lacks_twins() && !state.past_expanding() ? Stage::absent : state.stage;
  std::vector<Step> steps;
  for (const Milestone& milestone : milestones) {
    if (stage < milestone.done_at) {
      steps.push_back(milestone.step);
    }
  }
  return steps;
}

void require_stage(const Migration& migration, Step step) {
  const State& state = migration.state;
  const auto* milestone = std::ranges::find(milestones, step, &Milestone::step);
  const Stage needed = milestone == milestones.end() ? Stage::absent : milestone->needs;
  if (state.stage < needed || state.stage == Stage::rolling_back) {
    std::string title = title_of(migration);
    title[0] = 't';
    refuse(Code::wrong_stage, "cannot " + std::string(name_of(step)) + ": " + title + " is " +
                                  std::string(name_of(state.stage)) + ". " + what_next(state));
  }
}

std::string title_of(const Migration& migration) {
  const TableNames& chosen = migration.state.chosen;
  return "The migration of " + shown(chosen.empty() ? migration.named : chosen);
}

std::string what_next(const State& state) {
  if (state.irreversible && state.stage == Stage::contracting) {
    return "Run `contract --yes` again to finish it.";
  }
  if (state.converts() && state.stage == Stage::verified) {
    return "Run `switch`, which gives the columns their new type.";
  }
  if (state.converts() && state.stage == Stage::switched) {
    return "Run `contract --yes` to drop the old columns. Until then `rollback` is open, while "
           "the values fit them.";
  }
  if (!state.published.empty() && state.stage == Stage::verified) {
    return "Deploy the UUID build, with the views first on its search path. Run `switch` before "
           "or after.";
  }
  if (!state.published.empty() && state.stage == Stage::contracted) {
    return "The keys are complete. Run `cleanup` to drop the views: the same search path then "
           "finds the tables.";
  }
  return std::string(next_moves.at(static_cast<std::size_t>(state.stage)));
}

}  // namespace idmill::db::migrate
