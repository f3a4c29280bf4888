#pragma once

#include "db/migrate/postgresql/session.hpp"

namespace idmill::db::migrate::postgresql {

/// As in Planner.
std::vector<State> stored_states(Session& session, const TableNames& named);
Plan reconcile(Session& session, State& state, Step step);

}  // namespace idmill::db::migrate::postgresql
