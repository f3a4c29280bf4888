#include "db/migrate/steps/selection.hpp"

#include <algorithm>

#include "db/migrate/steps/steps.hpp"

namespace idmill::db::migrate {
namespace {

bool covers(const TableNames& tables, const TableNames& wanted) {
  return std::ranges::all_of(wanted, [&](const TableName& one) { return contains(tables, one); });
}

bool may_start(Step step) {
  return step == Step::plan || step == Step::expand || step == Step::run;
}

std::string list_tables(const Migration& migration) { return shown(migration.chosen); }

/// Whether a new retype of the same tables has something to change, such as a link that the
/// finished one left.
bool has_more_to_retype(Planner& planner, const Selection& selection) {
  Migration fresh = selection.migration;
  if (!fresh.is_rekey()) {
    planner.survey(fresh, selection.named, selection.others);
  }
  return !fresh.chosen.empty();
}

void require_way_to_end(Planner& planner, Migration migration) {
  const Step replacing = replacing_step(migration);
  const std::unique_ptr<Mover> mover = planner.mover(migration, replacing);
  for (const Proof& proof : mover->preconditions(replacing)) {
    refuse_if_any(
        proof.code,
        "cannot migrate " + shown(migration.chosen) + " until these are dropped or changed",
        proof.faults);
  }
}

void require_consent_to_moves(Planner& planner, Migration migration) {
  const Proof moves = consent_to_moves(*planner.mover(migration, Step::contract));
  refuse_if_any(moves.code, moves.headline, moves.faults);
}

}  // namespace

Selection find_migration(Planner& planner, const TableNames& named, Step step,
                         const Options& options) {
  Selection selection{.named = named};
  std::vector<Migration> found;
  for (const Migration& migration : planner.stored_states(named)) {
    const bool concerned = std::ranges::any_of(
        migration.chosen, [&](const TableName& table) { return contains(named, table); });
    (concerned ? found : selection.others).push_back(migration);
  }
  if (std::ranges::any_of(found, &Migration::has_work_left)) {
    std::erase_if(found, [](const Migration& migration) { return !migration.has_work_left(); });
    if (found.size() > 1) {
      refuse(Code::other_migration, "these are separate migrations: give --table for one of them",
             each(found, list_tables));
    }
  }
  selection.migration =
      Migration(options.kind.value_or(found.empty() ? Target::v7 : found[0].kind));
  // A finished migration gives way to one that asks for something else.
  if (found.empty() ||
      (may_start(step) && !found[0].has_work_left() &&
       (found[0].kind != selection.migration.kind || !covers(found[0].chosen, named) ||
        has_more_to_retype(planner, selection)))) {
    return selection;
  }
  selection.migration = found[0];
  const Migration& migration = selection.migration;
  // `contract` cannot be undone, so the user must name every table that it will change.
  const bool drops = step == Step::contract || (step == Step::run && options.confirmed);
  if (migration.has_work_left() && !options.all &&
      (!covers(migration.chosen, named) || (drops && !covers(named, migration.chosen)))) {
    refuse(Code::other_options,
           "the migration began with other tables. Give --all, or --table for each of",
           each(migration.chosen, [](const TableName& table) { return shown(table); }));
  }
  return selection;
}

bool survey(Planner& planner, Selection& selection, Step step, const Options& options) {
  Migration& migration = selection.migration;
  if (migration.past_expanding()) {
    return true;
  }
  selection.passed_over = planner.survey(migration, selection.named, selection.others);
  if (migration.chosen.empty() && !options.all && step != Step::run) {
    refuse(Code::nothing_to_migrate, "there is nothing to migrate",
           each(selection.passed_over, [](const PassedOver& passed) {
             return shown(passed.table) + ": " + passed.reason;
           }));
  }
  // The twins of a rekey are where the user can move a view or a function to, so those may wait.
  const bool to_end = step == Step::run && options.confirmed;
  const bool cannot_wait = !migration.is_rekey() || to_end;
  if (migration.stage == Stage::absent && !migration.chosen.empty() && cannot_wait) {
    require_way_to_end(planner, migration);
  }
  if (to_end && !migration.chosen.empty()) {
    require_consent_to_moves(planner, migration);
  }
  return !migration.chosen.empty();
}

}  // namespace idmill::db::migrate
