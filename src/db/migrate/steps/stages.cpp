// The order of the steps, and what the user may do at each stage.

#include <algorithm>
#include <array>

#include "db/migrate/steps/facts.hpp"
#include "db/migrate/steps/steps.hpp"

namespace idmill::db::migrate {
namespace {

/// A step on the way forward, which has no work left from `done_at` on.
struct Milestone {
  Step step;
  Stage needs;
  Stage done_at;
};

constexpr auto milestones = std::to_array<Milestone>({
    {Step::expand, Stage::absent, Stage::expanded},
    {Step::backfill, Stage::expanded, Stage::backfilled},
    {Step::verify, Stage::backfilled, Stage::verified},
    {Step::switch_key, Stage::backfilled, Stage::switched},
    {Step::contract, Stage::switched, Stage::contracted},
    {Step::cleanup, Stage::contracted, Stage::rolling_back},
});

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

void require_way_back(const Migration& migration) {
  if (migration.stage == Stage::contracted) {
    refuse(Code::wrong_stage, "cannot roll back: `contract` has dropped the old columns");
  }
  if (migration.past_return()) {
    refuse(Code::wrong_stage, "cannot roll back: `contract` has begun to drop the old columns. " +
                                  what_next(migration));
  }
}

}  // namespace

std::vector<Step> steps_ahead(const Migration& migration) {
  const Stage stage =
      migration.lacks_twins() && !migration.past_expanding() ? Stage::absent : migration.stage;
  std::vector<Step> steps;
  for (const Milestone& milestone : milestones) {
    if (stage < milestone.done_at) {
      steps.push_back(milestone.step);
    }
  }
  return steps;
}

void require_stage(const Migration& migration, Step step, const TableNames& tables) {
  if (step == Step::rollback) {
    require_way_back(migration);
    return;
  }
  const auto* milestone = std::ranges::find(milestones, step, &Milestone::step);
  const Stage needed = milestone == milestones.end() ? Stage::absent : milestone->needs;
  if (migration.stage < needed || migration.stage == Stage::rolling_back) {
    refuse(Code::wrong_stage, "cannot " + std::string(name_of(step)) + ": the migration of " +
                                  shown(tables) + " is " + std::string(name_of(migration.stage)) +
                                  ". " + what_next(migration));
  }
}

std::string what_next(const Migration& migration) {
  if (migration.mysql.irreversible && migration.stage == Stage::contracting) {
    return "Run `contract --yes` again to finish it.";
  }
  if (!migration.is_rekey() && migration.stage == Stage::verified) {
    return "Run `switch`, which gives the columns their new type.";
  }
  if (is_by_copy(migration) && migration.stage == Stage::switched) {
    return "Run `contract --yes` to finish. Until then `rollback` can copy the tables back, while "
           "the values fit the old types.";
  }
  if (!migration.is_rekey() && migration.stage == Stage::switched) {
    return "Run `contract --yes` to finish, and drop any old columns. Until then `rollback` is "
           "open, while the values fit the old types.";
  }
  if (!migration.postgresql.published.empty() && migration.stage == Stage::verified) {
    return "Deploy the UUID build, with the views first on its search path, or their schema as its "
           "own. Run `switch` before or after.";
  }
  if (!migration.postgresql.published.empty() && migration.stage == Stage::contracted) {
    return "The keys are complete. A build that names the views' schema, as Prisma does, must be "
           "deployed again with " +
           shown(migration.chosen.at(0).schema) +
           " in its place, before `cleanup` drops the views. One that only has them on its search "
           "path needs no deploy: the same path then finds the tables.";
  }
  return std::string(next_moves.at(static_cast<std::size_t>(migration.stage)));
}

}  // namespace idmill::db::migrate
