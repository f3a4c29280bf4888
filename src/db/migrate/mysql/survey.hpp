#pragma once

#include <vector>

#include "db/migrate/mysql/catalog.hpp"
#include "db/migrate/survey.hpp"

namespace idmill::db::migrate::mysql {

/// As Planner::survey.
std::vector<PassedOver> survey(const Catalog& catalog, State& state, const TableNames& named,
                               const std::vector<State>& others);

/// Refuses a binary log from which a replica would make ids of its own.
void require_row_log(Session& session);

/// On the database, for every step.
Strings needed_privileges(const State& state);

/// Refuses --kind bigint or uuid, with the commands that make the state's conversions.
[[noreturn]] void refuse_conversions(const Catalog& catalog, const State& state);

}  // namespace idmill::db::migrate::mysql
