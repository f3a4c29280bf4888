#pragma once

// Rebuilds a table in place, which is quick. Where the server cannot do that online, or the
// application's writes make it fail, the table is copied.

#include <string>
#include <vector>

#include "db/migrate/mysql/copy/copy.hpp"

namespace idmill::db::migrate::mysql {

/// As Draft::change, for an ALTER TABLE that rebuilds.
void rebuild(Draft& draft, const std::string& purpose, const Shape& shape,
             const std::vector<Object>& made, const std::vector<Object>& removed = {},
             const std::string& done = {});

/// Whether some step is sure to copy the table.
bool will_be_copied(const Catalog& catalog, const Migration& migration, const Table& table);
/// Why those tables cannot be copied, in sentences.
Strings obstacles_to_rebuilds(const Catalog& catalog, const Migration& migration);
/// What this user lacks for a copy on which `contract` may fall back when there is no way back.
Strings obstacles_to_late_copies(const Catalog& catalog, const Migration& migration);

/// Puts in order what an interrupted copy has left. One that has begun on the rows is resumed when
/// its table is next rebuilt.
void settle_rebuild(Draft& draft);

}  // namespace idmill::db::migrate::mysql
