#pragma once

// Holds the options and the schema of today against a stored state. Each `catalog` has every table
// that the options name.

#include <functional>
#include <vector>

#include "db/migrate/action.hpp"
#include "db/migrate/live_schema.hpp"

namespace idmill::db::migrate {

/// Reads the rows of a state table: its format and document, the newest format first. `adjust`
/// comes before the check that the state is that table's.
State state_in(const TableName& table, const Rows& rows,
               const std::function<void(State&)>& adjust = {});
/// As Server::store. `table` and `document` are SQL.
Strings store_in(const std::string& table, const State& state, const std::string& document);

void require_same_options(const LiveSchema& catalog, const State& state, Step step);
/// Refuses if a parent's UUID column has gone.
void require_ids(const LiveSchema& catalog, const State& state);
/// Adds --unrelated to the state. False if none is new.
bool dismiss_unrelated(const LiveSchema& catalog, State& state);

/// The checks that no link among `loose` is left behind, and that --yes confirms the drop.
std::vector<Action> consent_to_contract(const State& state, const Options& options,
                                        const Strings& loose,
                                        const std::vector<ColumnName>& dropped);

}  // namespace idmill::db::migrate
