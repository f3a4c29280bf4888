#pragma once

// The foreign keys of the shadows, and those that refer to them. Each is added without reading a
// row, under a name of the copy's, because the name of its model is taken until the end.

#include <string>
#include <vector>

#include "db/migrate/mysql/copy/site.hpp"

namespace idmill::db::migrate::mysql::copying {

/// Whether it cascades or sets NULL. That fires no trigger, so a shadow needs the key too.
bool acts(const schema::ForeignKey& key);
/// Each table after the parents that act on it, as far as cycles allow.
Shapes parents_first(const Catalog& catalog, Shapes shapes);

/// Clauses that keep the indexes of the table's foreign keys as they are. The server replaces an
/// index that it made for one key by one that is named after the next.
Strings pin_indexes(const Table& table);

/// Gives a shadow the keys that act, except those to `unfilled` tables. False if it has them.
bool add_acting_keys(Draft& draft, const Site& site, const TableName& table,
                     const TableNames& copied, const TableNames& unfilled);
/// Gives the shadows all their keys, and each child that is not copied a second key, to the shadow.
void add_all_keys(Draft& draft, const Site& site, const TableNames& copied);
/// Takes the shadows back to the keys that act. Needs `drop_keys_to_shadows`.
void relax_keys(Draft& draft, const Site& site);
/// Whether the tables that are not copied have a second key to `to` for each key to `from`, and no
/// other.
bool are_children_shared(const Catalog& catalog, const TableNames& copied, const TableName& from,
                         const TableName& to);

/// Drops the keys from the user's tables to the shadows.
void drop_keys_to_shadows(Draft& draft, const Site& site);
void drop_keys_of_shadows(Draft& draft, const Site& site);
/// Needs both of those.
void restore_key_names(Draft& draft, const Site& site);

}  // namespace idmill::db::migrate::mysql::copying
