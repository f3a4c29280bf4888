#pragma once

// Each adds a step's actions to the draft, and moves the draft's state on.

#include <vector>

#include "db/migrate/postgresql/draft.hpp"

namespace idmill::db::migrate::postgresql {

void plan_expand(Draft& draft);
void plan_backfill(Draft& draft);
void plan_verify(Draft& draft);
void plan_switch(Draft& draft);
void plan_contract(Draft& draft);
void plan_cleanup(Draft& draft);
void plan_rollback(Draft& draft);

/// The proof of `verify`, and the rest of that step unless it has been run.
void require_verified(Draft& draft);
/// Why the backfill could not update the rows of this table.
Strings backfill_refusals(Session& session, const TableName& table);

/// The index that `backfill` gives a twin, for a table or one of its partitions.
IndexBuild twin_index(const TableName& table, const Link& link);
/// An index like the primary key's, on the integer or on the UUID.
IndexBuild key_index(const Draft& draft, const Parent& parent, const std::string& column);
/// Moves the primary key to the UUID, or back if it has moved.
void move_key(Draft& draft, Parent& parent);

/// A foreign key between integers that have twins, and its like between the twins.
struct KeyPair {
  SavedKey integers;
  SavedKey twins;
};

std::vector<KeyPair> key_pairs(const Catalog& catalog, const State& state);

/// The queries that find values that --kind uuid could not convert, or that would collide.
Strings value_proofs(const Catalog& catalog, const State& state, const Conversion& conversion);

/// The functions that may break when the columns change. The server does not track their text.
Strings function_warnings(const Catalog& catalog, const State& state);

}  // namespace idmill::db::migrate::postgresql
