#include <functional>
#include <map>

#include "db/migrate/steps/steps.hpp"
#include "db/migrate/survey/loose_links.hpp"

namespace idmill::db::migrate {

Plan plan_step(Planner& planner, Step step, Migration& migration) {
  const std::unique_ptr<Mover> mover = planner.mover(migration, step);
  add_actions(planner, step, *mover);
  return std::move(mover->draft().plan);
}

void add_actions(Planner& planner, Step step, Mover& mover) {
  const std::map<Step, std::function<void(Mover&)>> plans{
      {Step::expand, plan_expand},
      {Step::backfill, plan_backfill},
      {Step::verify, plan_verify},
      {Step::switch_key, std::bind_front(plan_switch, std::ref(planner))},
      {Step::contract, std::bind_front(plan_contract, std::ref(planner))},
      {Step::cleanup, plan_cleanup},
      {Step::rollback, plan_rollback}};
  plans.at(step)(mover);
}

void check_preconditions(Mover& mover, Step step) {
  const std::string verb = step == Step::rollback ? "roll back" : std::string(name_of(step));
  for (Proof proof : mover.preconditions(step)) {
    proof.headline =
        "cannot " + verb +
        (proof.code == Code::dependent_objects ? " until these are dropped or changed" : "");
    mover.draft().add("check that nothing stands in the way", proof);
  }
}

Step replacing_step(const Migration& migration) {
  return migration.is_rekey() ? Step::contract : Step::switch_key;
}

void require_settled_links(Planner& planner, StepDraft& draft, Step step) {
  const Migration& migration = draft.migration;
  // A retype's link that is found too late can still be changed on its own.
  if (step != replacing_step(migration) || (!migration.is_rekey() && migration.past_expanding())) {
    return;
  }
  const auto likely_links = [&planner, migration] {
    Strings links = stranded_types(planner.whole_schema(), migration);
    append(links, find_loose_links(planner.whole_schema(), migration, true).likely);
    return links;
  };
  draft.add("check that no likely link is left behind",
            Proof{.code = Code::unfollowed_links,
                  .headline = "cannot " + std::string(name_of(step)) +
                              " while these seem to refer to the old keys. Dismiss each with "
                              "--unrelated, or follow it with " +
                              (migration.past_expanding() ? "`rollback`, then " : "") +
                              "`run --references`",
                  .search = likely_links});
}

void reach(StepDraft& draft, Stage stage) {
  draft.migration.stage = stage;
  draft.save(stage == Stage::absent
                 ? "drop the record of the migration"
                 : "record that the migration is " + std::string(name_of(stage)));
}

}  // namespace idmill::db::migrate
