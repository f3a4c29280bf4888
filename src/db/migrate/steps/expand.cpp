#include <utility>

#include "db/migrate/steps/facts.hpp"
#include "db/migrate/steps/steps.hpp"

namespace idmill::db::migrate {
namespace {

Strings describe_twins(const Migration& migration) {
  Strings sentences;
  for (const TableName& table : migration.tables()) {
    if (is_by_copy(migration)) {
      sentences.push_back(shown(table) +
                          " has an empty copy with the new types, for `backfill` to fill.");
      continue;
    }
    if (migration.is_in_place(table)) {
      sentences.push_back(shown(table) + " needs no twin: `switch` will rewrite it.");
      continue;
    }
    const Parent* parent = migration.is_rekey() ? migration.rekey().parent_of(table) : nullptr;
    for (const auto& [column, twin] : migration.twins_in(table)) {
      sentences.push_back(
          shown(table, twin) +
          (parent != nullptr && parent->key == column
               ? " gets a " + std::string(name_of(migration.kind)) + " for each new row."
               : " follows " + shown(column) + "."));
    }
  }
  return sentences;
}

}  // namespace

void plan_expand(Mover& mover) {
  StepDraft& draft = mover.draft();
  Migration& migration = draft.migration;
  if (migration.past_expanding()) {
    draft.plan.outcome = {"Nothing to expand: the key has moved."};
    return;
  }
  migration.guard_triggers = migration.guard_triggers || draft.live.options.guard_triggers;
  if (migration.stage > Stage::expanding && !mover.lacks_twins()) {
    reach(draft, migration.stage);
    draft.plan.outcome = {"Nothing to expand: every link has its twin."};
    return;
  }
  if (std::exchange(migration.stage, Stage::expanding) == Stage::absent) {
    mover.create_record();
  } else {
    reach(draft, Stage::expanding);
  }
  mover.add_twins();
  reach(draft, Stage::expanded);
  draft.plan.outcome = describe_twins(migration);
}

}  // namespace idmill::db::migrate
