#pragma once

// The migration's own triggers. Each one's name holds a digest of its body: a changed one is made
// before its predecessor is dropped, and both may run.

#include <string>
#include <vector>

#include "db/migrate/mysql/draft.hpp"

namespace idmill::db::migrate::mysql {

/// `hold` names no column, and is the first to come and the last to go: see mysql_triggers.sql.
/// `watch` refuses the statements whose meaning `sync` cannot tell from the row alone.
enum class Duty { hold, watch, sync, map };

bool has_duty(const std::string& trigger, Duty duty);

/// Makes the triggers of that duty that the state calls for, and drops the others.
void install_triggers(Draft& draft, Duty duty);
/// The same for `watch` and `sync`.
void install_pair_triggers(Draft& draft);
/// Whether that would change any trigger of the table.
bool has_outdated_triggers(const Draft& draft, const TableName& table);
/// The table's triggers of that duty, as they are.
std::vector<Object> triggers_on(const Draft& draft, const TableName& table, Duty duty);
void drop_triggers(Draft& draft, Duty duty);
void drop_triggers(Draft& draft, Duty duty, TableNames tables);
std::string drop_statement(const Object& trigger);

/// Sentences on the triggers that should keep the twins in step, and are not there.
Strings missing_triggers(const Draft& draft);
/// A table that was renamed takes its triggers along, and must not be forgotten.
void require_same_tables(const Catalog& catalog, const Migration& migration);

}  // namespace idmill::db::migrate::mysql
