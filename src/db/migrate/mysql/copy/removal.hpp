#pragma once

// Clears a copy away, from any state in which a kill can leave it.

#include "db/migrate/mysql/copy/site.hpp"

namespace idmill::db::migrate::mysql::copying {

/// Takes back what only the moment of the swap needs, if that has not come.
void call_off_swap(Draft& draft, const Site& site);
/// The same on both sides of the swap: the tables that have the shadows' names go.
void remove_all(Draft& draft, const Site& site);
/// Copies again each of the tables whose checks have the `check_prefix`.
void restore_check_names(Draft& draft, const TableNames& tables);

}  // namespace idmill::db::migrate::mysql::copying
