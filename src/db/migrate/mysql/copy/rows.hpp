#pragma once

// Copies a table's rows, keeps the two sides in step, and compares them.

#include <string>

#include "db/migrate/mysql/copy/site.hpp"

namespace idmill::db::migrate::mysql::copying {

/// The unique index that tells the rows apart on both sides, or null.
const Index* row_key(const Table& table, const Shape& shape);

/// The names of the triggers that repeat a table's writes on the other side.
Strings mirror_names(const TableName& table, bool on_shadow);
/// Adds those that are missing. The shadow's act only after the swap.
void add_mirror(Draft& draft, const Site& site, const Shape& shape, bool on_shadow);

/// Copies the rows that the shadow lacks. With `mend`, it also replaces those that differ.
void copy_rows(Draft& draft, const Site& site, const Shape& shape, bool mend);

/// A query for a Proof.
std::string comparison(const Table& table, const Shape& shape, const std::string& cure);
/// A query that is true if `leader` was truncated while `follower` was kept in step with it.
std::string emptied(const Table& table, const Shape& shape, const TableName& leader,
                    const TableName& follower);

}  // namespace idmill::db::migrate::mysql::copying
