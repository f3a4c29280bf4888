#pragma once

// If MariaDB crashes inside DROP TRIGGER and has no binary log, it can remove the trigger and keep
// the file of its name. No catalog lists such a stray name, but no trigger can be made under it.

#include <string>

#include "db/connection.hpp"

namespace idmill::db::migrate::mysql {

/// Runs any statement on MariaDB. A CREATE TRIGGER takes over a stray name, and fails if a trigger
/// has the name, even with IF NOT EXISTS.
void execute_past_stray_trigger(Connection& connection, const std::string& sql);

}  // namespace idmill::db::migrate::mysql
