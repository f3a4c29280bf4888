#pragma once

// The foreign keys that lead to a migration's columns.

#include <vector>

#include "db/migrate/model/live_schema.hpp"

namespace idmill::db::migrate {

/// One column of a foreign key, and the column that it refers to.
struct Edge {
  ColumnName child;
  ColumnName target;
  Timing timing = Timing::immediate;
};

/// The table's primary key, if that is one column.
const Column* key_of(const LiveSchema& catalog, const TableName& name);
/// Whether the column has the type that the migration would give it.
bool is_finished(const Migration& migration, const Column& column);
/// Whether the column is of the sort that the migration changes: text for a uuid, or else an
/// integer.
bool can_change(const Migration& migration, const Column& column);
/// Whether a retype has the table for a link that changes on its own. Its key, and what refers to
/// that, are then no part of the migration.
bool is_chosen_for_link(const LiveSchema& catalog, const Migration& migration,
                        const TableName& name);

/// The foreign keys that refer to a column of the migration. A twin of a partitioned table can have
/// no unique index before `contract`, so a key to one is left as an obstacle. For a retype, this
/// leaves out the keys whose child has a twin or the new type.
std::vector<Edge> edges_into(const LiveSchema& catalog, const Migration& migration);

/// Sentences on the columns with no twin whose foreign key refers to a column that has one.
Strings unfollowed_keys(const LiveSchema& catalog, const Migration& migration);

}  // namespace idmill::db::migrate
