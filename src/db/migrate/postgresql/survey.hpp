#pragma once

// Turns the options and the schema into a state, and refuses what cannot be done safely.

#include <vector>

#include "db/migrate/postgresql/catalog.hpp"

namespace idmill::db::migrate::postgresql {

/// As Planner::survey.
std::vector<PassedOver> survey(Session& session, State& state, const TableNames& named,
                               const std::vector<State>& others);

/// The columns with no twin whose foreign key refers to a column that has one.
std::vector<ColumnName> unfollowed_keys(const Catalog& catalog, const State& state);

// Each of these adds to the state, and returns the reasons why that would not be safe.

Strings add_parent(const Catalog& catalog, State& state, const Column& key);
/// `link` needs its table, column and timing, and its type if it is polymorphic.
Strings add_link(const Catalog& catalog, State& state, Parent& parent, Link link);
Strings add_conversion(const Catalog& catalog, State& state, const Column& column);

}  // namespace idmill::db::migrate::postgresql
