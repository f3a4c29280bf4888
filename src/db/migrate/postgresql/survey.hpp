#pragma once

#include <vector>

#include "db/migrate/postgresql/catalog.hpp"
#include "db/migrate/survey.hpp"

namespace idmill::db::migrate::postgresql {

/// As Planner::survey.
std::vector<PassedOver> survey(Session& session, State& state, const TableNames& named,
                               const std::vector<State>& others);

}  // namespace idmill::db::migrate::postgresql
