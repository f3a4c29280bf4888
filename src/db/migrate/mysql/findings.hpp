#pragma once

// What `plan` and `status` say, as the Planner's functions of the same names.

#include "db/migrate/mysql/catalog.hpp"

namespace idmill::db::migrate::mysql {

Findings findings(const Catalog& catalog, const State& state);
Risks risks(Step step, const State& state);
Strings facts(const Catalog& catalog, const State& state, const TableNames& named);

}  // namespace idmill::db::migrate::mysql
