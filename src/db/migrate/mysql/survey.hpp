#pragma once

#include <vector>

#include "db/migrate/mysql/catalog.hpp"
#include "db/migrate/survey/survey.hpp"

namespace idmill::db::migrate::mysql {

/// As Planner::survey.
std::vector<PassedOver> survey(const Catalog& catalog, Migration& migration,
                               const TableNames& named, const std::vector<Migration>& others);

/// Refuses a binary log from which a replica would make ids of its own, a server that may not
/// change columns instantly, and a user whose triggers could not run.
void require_safe_settings(Session& session);

/// On the database, for every step.
Strings needed_privileges(const Session& session, const Migration& migration);

/// For `plan`.
Section privileges_section(Session& session, const Migration& migration);
/// A sentence on those that the user lacks, if any.
Strings lacking_on_database(Session& session, Strings privileges);
/// Those that an account has on the whole database, not through a role, as far as they can be seen.
Strings privileges_of(Session& session, const std::string& user);
/// A sentence on those that the user has and their triggers would lack, if any.
Strings lacking_in_triggers(Session& session);
/// Whether the user has any of these privileges on *.*.
bool has_on_server(Session& session, const Strings& privileges);

}  // namespace idmill::db::migrate::mysql
