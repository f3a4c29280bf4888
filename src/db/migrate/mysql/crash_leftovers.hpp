#pragma once

// The files that MariaDB can leave behind if it crashes inside a DROP. No catalog lists them, but
// they keep a name taken: that of a table, or, if there is no binary log, that of a trigger.

#include <string>

#include "db/connection.hpp"

namespace idmill::db::migrate::mysql {

/// Runs any statement on MariaDB. A CREATE TRIGGER takes over a stray name, and fails if a trigger
/// has the name, even with IF NOT EXISTS. No SQL removes a table's file, so the error says how to.
void execute_past_leftovers(Connection& connection, const std::string& sql);

}  // namespace idmill::db::migrate::mysql
