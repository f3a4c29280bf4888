#pragma once

// The foreign keys that lead to a migration's columns.

#include <utility>
#include <vector>

#include "db/migrate/live_schema.hpp"

namespace idmill::db::migrate {

/// One column of a foreign key, and the column that it refers to.
struct Edge {
  ColumnName child;
  ColumnName target;
  Timing timing = Timing::immediate;
};

bool has_twin(const State& state, const ColumnName& name);

/// The foreign keys that refer to a column of the migration. A twin of a partitioned table can have
/// no unique index before `contract`, so a key to one is left as an obstacle. Of a conversion's,
/// only those that are still to be followed.
std::vector<Edge> edges_into(const LiveSchema& catalog, const State& state);

/// The parent whose keys a column holds, and the link if it is not the key itself.
std::pair<Parent*, const Link*> origin_of(State& state, const ColumnName& name);

/// Sentences on the columns with no twin whose foreign key refers to a column that has one.
Strings unfollowed_keys(const LiveSchema& catalog, const State& state);

}  // namespace idmill::db::migrate
