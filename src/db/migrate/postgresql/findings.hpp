#pragma once

// What `plan` and `status` say, as in Planner.

#include "db/migrate/postgresql/session.hpp"

namespace idmill::db::migrate::postgresql {

Findings findings(Session& session, const State& state);
Risks risks(Step step, const State& state);
Strings facts(Session& session, const State& state, const TableNames& named);

}  // namespace idmill::db::migrate::postgresql
