#pragma once

// The lifecycle of a migration, on every engine. Only this folder moves the stage.

#include <string>
#include <vector>

#include "db/migrate/steps/engine.hpp"

namespace idmill::db::migrate {

/// The actions of a step from `expand` to `cleanup`. `migration` ends as they will leave it.
Plan plan_step(Planner& planner, Step step, Migration& migration);
/// The same, with a mover of the caller's.
void add_actions(Planner& planner, Step step, Mover& mover);

/// Refuses if an option contradicts the stored migration, or the schema no longer fits it. The plan
/// takes in what may change between steps: dropped links, and --unrelated.
Plan reconcile(Planner& planner, Step step, Migration& migration, const Options& options);

/// The steps that are not done, in order.
std::vector<Step> steps_ahead(const Migration& migration);
/// Refuses, saying what to run, unless the step may be taken now. `tables` are for the message.
void require_stage(const Migration& migration, Step step, const TableNames& tables);
/// The step at which the twins take their columns' place.
Step replacing_step(const Migration& migration);
/// What the user should do next, as a sentence or two.
std::string what_next(const Migration& migration);

// The parts of `plan_step`.

void plan_expand(Mover& mover);
void plan_backfill(Mover& mover);
void plan_verify(Mover& mover);
void plan_switch(Planner& planner, Mover& mover);
void plan_contract(Planner& planner, Mover& mover);
void plan_cleanup(Mover& mover);
void plan_rollback(Mover& mover);

/// Adds the actions that refuse unless the engine's preconditions for the step hold.
void check_preconditions(Mover& mover, Step step);
/// At the last step before which a link can join, adds the action that refuses a likely one.
void require_settled_links(Planner& planner, StepDraft& draft, Step step);
/// What stands against the columns that `contract` moves: that the user has not allowed it, or else
/// the statements that go by position.
Proof consent_to_moves(Mover& mover);
/// Adds the proof of `verify`, and the rest of that step unless it has been run.
void require_verified(Mover& mover);
/// Adds the action that stores the migration at that stage.
void reach(StepDraft& draft, Stage stage);

}  // namespace idmill::db::migrate
