#include "db/migrate/steps/steps.hpp"

namespace idmill::db::migrate {

void plan_cleanup(Mover& mover) {
  StepDraft& draft = mover.draft();
  const bool had_views = !draft.migration.postgresql.published.empty();
  mover.catch_up();
  check_preconditions(mover, Step::cleanup);
  mover.withdraw();
  reach(draft, Stage::absent);
  draft.plan.outcome = {"The migration is complete, and its " +
                        std::string(had_views ? "views and record are" : "record is") + " gone." +
                        (draft.migration.is_rekey() ? " The maps stay." : "")};
}

}  // namespace idmill::db::migrate
