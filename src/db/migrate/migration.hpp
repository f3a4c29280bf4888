#pragma once

// The migration that the options name, and which of its steps may come next.

#include <array>
#include <string>
#include <vector>

#include "db/migrate/engine.hpp"

namespace idmill::db::migrate {

struct Migration {
  /// At Stage::absent when there is none.
  State state;
  /// The tables of --table or --all.
  TableNames named;
  /// The other migrations in the database.
  std::vector<State> others;
  std::vector<PassedOver> passed_over;
};

/// A step on the way forward, which has no work left from `done_at` on.
struct Milestone {
  Step step;
  Stage needs;
  Stage done_at;
};

inline constexpr auto milestones = std::to_array<Milestone>({
    {Step::expand, Stage::absent, Stage::expanded},
    {Step::backfill, Stage::expanded, Stage::backfilled},
    {Step::verify, Stage::expanded, Stage::verified},
    {Step::switch_key, Stage::backfilled, Stage::switched},
    {Step::contract, Stage::switched, Stage::contracted},
    {Step::cleanup, Stage::contracted, Stage::rolling_back},
});

/// Finds the stored migration that has any of the tables. Refuses if there are several.
Migration find_migration(Planner& planner, const TableNames& named, Step step,
                         const Options& options);

/// Surveys the schema unless that is too late. False when there is nothing to migrate, and that is
/// no failure.
bool survey(Planner& planner, Migration& migration, Step step, const Options& options);

/// The steps that are not done, in order.
std::vector<Step> steps_ahead(const State& state);

/// Refuses, saying what to run, unless the migration has come far enough for the step.
void require_stage(const Migration& migration, Step step);

/// "The migration of public.orders", or of several.
std::string title_of(const Migration& migration);
/// What the user should do next, as a sentence or two.
std::string what_next(const State& state);

}  // namespace idmill::db::migrate
