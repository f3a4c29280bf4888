#pragma once

// Records when each table was last written by integers alone: see migrate_old_writes.sql.

#include "db/migrate/postgresql/draft.hpp"

namespace idmill::db::migrate::postgresql {

/// The {note_…} blocks of the functions of a parent, and of a link.
Bindings write_notes(const Draft& draft, const Parent& parent);
Bindings write_notes(const Draft& draft, const Link& link);

/// The statements that make the clocks which are missing. With `late_only`, they leave out the
/// tables that have no triggers yet.
Strings create_clocks(const Draft& draft, bool late_only);
Strings drop_clocks(const Draft& draft);

}  // namespace idmill::db::migrate::postgresql
