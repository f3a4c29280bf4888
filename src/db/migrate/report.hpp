#pragma once

#include "db/migrate/migration.hpp"

namespace idmill::db::migrate {

/// Plans every step that is left, and runs none.
Report plan_report(Planner& planner, Migration& migration, const Options& options);
Report status_report(Planner& planner, const Migration& migration);
/// After a step that changes the database.
Report step_report(const Migration& migration, const Strings& said);

}  // namespace idmill::db::migrate
