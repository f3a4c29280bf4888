#pragma once

// What `plan` says of --kind bigint, as the Planner's `findings` and `risks`.

#include "db/migrate/mysql/catalog.hpp"
#include "db/migrate/steps/engine.hpp"

namespace idmill::db::migrate::mysql {

Findings retype_findings(const Catalog& catalog, const Migration& migration);
Risks retype_risks(Step step);

}  // namespace idmill::db::migrate::mysql
