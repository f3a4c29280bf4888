#pragma once

// Records when each table was last written by integers alone: see mysql_old_writes.sql.

#include <string>

#include "db/migrate/mysql/draft.hpp"

namespace idmill::db::migrate::mysql {

/// For the note_… templates, which note a write of the table by integers alone.
Bindings note_bindings(const Draft& draft, const TableName& table);
/// The block of a trigger that notes a parent which is inserted without a UUID.
std::string new_parent_note(const Draft& draft, const Parent& parent);

/// Makes the clocks of the tables that have no triggers yet.
void create_clocks(Draft& draft);
void drop_clocks(Draft& draft);

}  // namespace idmill::db::migrate::mysql
