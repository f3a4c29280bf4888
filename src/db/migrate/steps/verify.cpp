#include <algorithm>

#include "db/migrate/steps/steps.hpp"
#include "db/migrate/survey/edges.hpp"

namespace idmill::db::migrate {
namespace {

/// Each query reads one snapshot, and the triggers keep right whatever is written after it.
void prove_twins(Mover& mover) {
  StepDraft& draft = mover.draft();
  Proof proof = mover.proof();
  proof.headline = "verification of " + shown(draft.migration.chosen) + " failed";
  append(proof.faults, unfollowed_keys(draft.live, draft.migration));
  draft.add("verify every row, with queries that only read", proof);
}

void open_twins(Mover& mover) {
  StepDraft& draft = mover.draft();
  mover.open_twins();
  reach(draft, std::max(draft.migration.stage, Stage::verified));
}

}  // namespace

void require_verified(Mover& mover) {
  prove_twins(mover);
  if (mover.draft().migration.stage < Stage::verified) {
    open_twins(mover);
  }
}

void plan_verify(Mover& mover) {
  if (mover.draft().migration.past_return()) {
    mover.draft().plan.outcome = {"Nothing to verify: the old columns are gone."};
    if (!mover.draft().migration.postgresql.published.empty()) {
      check_preconditions(mover, Step::verify);
      mover.publish_again();
    }
    return;
  }
  check_preconditions(mover, Step::verify);
  prove_twins(mover);
  mover.record_old_writes();
  open_twins(mover);
}

}  // namespace idmill::db::migrate
