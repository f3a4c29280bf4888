#include "db/migrate/steps/steps.hpp"

namespace idmill::db::migrate {
namespace {

Strings describe_switch(const Migration& migration) {
  if (!migration.is_rekey()) {
    return each(migration.retype().conversions, [&](const Conversion& conversion) {
      return shown(conversion.table, conversion.column) + " is " +
             std::string(name_of(migration.kind)) + ".";
    });
  }
  return each(migration.rekey().parents, [](const Parent& parent) {
    return shown(parent.table, parent.id) +
           (parent.key_stays
                ? " has its foreign keys. A view relies on the primary key, which moves at "
                  "`contract`."
                : " is the primary key, and " + shown(parent.key) + " stays unique and filled.");
  });
}

}  // namespace

void plan_switch(Planner& planner, Mover& mover) {
  StepDraft& draft = mover.draft();
  if (draft.migration.stage >= Stage::switched) {
    draft.plan.outcome = {"Nothing to switch: that is done."};
    return;
  }
  check_preconditions(mover, Step::switch_key);
  require_settled_links(planner, draft, Step::switch_key);
  require_verified(mover);
  mover.record_old_writes();
  draft.migration.stage = Stage::switching;
  mover.move_keys();
  mover.catch_up();
  reach(draft, Stage::switched);
  append(draft.plan.outcome, describe_switch(draft.migration));
}

}  // namespace idmill::db::migrate
