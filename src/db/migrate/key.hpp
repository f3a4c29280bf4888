#pragma once

// Moving the primary key, in either direction. Foreign keys depend on its index, so those of the
// integers are dropped and added again in the same transaction, and validated afterwards.

#include <string>

#include "db/migrate/catalog.hpp"
#include "db/migrate/migration.hpp"

namespace idmill::db::migrate {

/// An index like the primary key's, on the integer or on the UUID.
Index key_index(Migration& migration, const std::string& column);

void move_key_to_uuid(Migration& migration);
void move_key_to_integer(Migration& migration);

/// Validates the foreign keys that a move left unfinished.
void finish_foreign_keys(Migration& migration);

}  // namespace idmill::db::migrate
