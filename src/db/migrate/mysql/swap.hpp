#pragma once

#include "db/migrate/mysql/draft.hpp"

namespace idmill::db::migrate::mysql {

/// Shows the twins and hides the integers, which then need no value, and drops the integers'
/// foreign keys and the triggers that fill them. With --keep-names, the twins take the integers'
/// names.
void swap_columns(Draft& draft);

}  // namespace idmill::db::migrate::mysql
