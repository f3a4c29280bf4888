#pragma once

// A small table needs no twins for --kind bigint: `switch` alters its columns, which keep their
// places. That writes the table anew while others wait, so it must fit in --lock-timeout.

#include <string>

#include "db/migrate/postgresql/draft.hpp"

namespace idmill::db::migrate::postgresql {

/// Those that change in place.
TableNames rewritten_tables(const Migration& migration);

/// Decides, for each table that has no twin yet, whether it changes in place. One that has since
/// outgrown --lock-timeout is to get twins after all.
void choose_routes(const Catalog& catalog, Migration& migration);
/// A sentence for each table on the way that it goes.
Strings describe_routes(const Catalog& catalog, const Migration& migration);

/// That the tables can still be rewritten in time.
Proof rewrites_are_quick(const Catalog& catalog, const Migration& migration);
/// Runs the statements that read all of a table's rows, and cancels one that passes the time left.
Strings in_time(const Catalog& catalog, const TableName& table, const Strings& statements);
/// Tells the transaction that has such statements how long they should take, and what to say if
/// they do not. `migration` is as it was before.
void expect_rewrites(const Catalog& catalog, const Migration& migration, Change& change);

}  // namespace idmill::db::migrate::postgresql
