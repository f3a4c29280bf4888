#pragma once

// Takes a table's own triggers through the swap. Meanwhile both sides have each of them, inside a
// condition that holds only on the side that has the table's name.

#include "db/migrate/mysql/copy/site.hpp"

namespace idmill::db::migrate::mysql::copying {

void share_triggers(Draft& draft, const Site& site, const TableName& table);
/// Whether `from` has no trigger that `to` lacks, and the reverse.
bool are_triggers_shared(const Site& site, const Table& from, const Table& to);
/// Leaves each trigger as it was written, on the side that has the table's name.
void unshare_triggers(Draft& draft, const Site& site);

}  // namespace idmill::db::migrate::mysql::copying
