#pragma once

// What `plan` and `status` say, as in Planner.

#include <functional>
#include <string>

#include "db/migrate/postgresql/replacement.hpp"
#include "db/migrate/steps/engine.hpp"

namespace idmill::db::migrate::postgresql {

Findings rekey_findings(const Catalog& catalog, const Migration& migration);
Findings retype_findings(const Catalog& catalog, const Migration& migration);
Risks risks(Step step, const Migration& migration);
/// The risks of a step that makes twins, adjusted for a retype's tables that have none.
Risks with_rewrites(Step step, const Migration& migration, Risks usual);
Strings facts(Session& session, const Migration& migration);

/// What a logical subscriber must do to its copy of a table after `expand`, or it stops applying
/// changes.
using SubscriberAdvice = std::function<std::string(const TableName&)>;

/// `replacing` is the step that makes the replacement.
Findings common_findings(const Catalog& catalog, const Migration& migration,
                         const Replacement& replacement, Step replacing,
                         const SubscriberAdvice& advice);

}  // namespace idmill::db::migrate::postgresql
