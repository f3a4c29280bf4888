#pragma once

// A shadow's definition, and whether its table has changed since it was made.

#include <string>

#include "db/migrate/mysql/copy/site.hpp"

namespace idmill::db::migrate::mysql::copying {

/// On MySQL a check's name is unique in the database, and cannot be changed online. So a shadow's
/// checks have this prefix, and a second copy takes it off again.
inline constexpr std::string_view check_prefix = "idmill_ck_";
/// Whether the name needs no such prefix, because RENAME TABLE changes it with the table's.
bool is_named_after_table(const schema::Check& check);
bool has_prefixed_checks(const Table& table);

/// Stands for the shape and for the definition of `table`, which may be the old table after the
/// swap. The counter does not count.
std::string fingerprint(const Table& table, const Shape& shape, const TableNames& copied);

/// Sentences on the shadows that are not those of today's tables.
Strings unmatched_shadows(const Draft& draft, const Site& site, const Shapes& shapes);

void add_shadow(Draft& draft, const Shape& shape);
/// Gives the shadow its table's AUTO_INCREMENT, which may be above every row.
void copy_counter(Draft& draft, const Site& site, const Shape& shape);

}  // namespace idmill::db::migrate::mysql::copying
