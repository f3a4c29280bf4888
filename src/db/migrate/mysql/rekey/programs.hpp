#pragma once

// The views, triggers, routines and events that name a column which a step drops or changes. The
// server tracks none of that, so their texts are read.

#include "db/migrate/mysql/catalog.hpp"
#include "db/migrate/survey/program_uses.hpp"

namespace idmill::db::migrate::mysql {

struct ProgramFindings {
  /// Each would fail after `contract`, may then mean something else, or could not be read.
  Strings obstacles;
  /// "shop.sales reads shop.orders".
  Strings views;
};

ProgramFindings check_programs(const Catalog& catalog, const Migration& migration);
/// Sentences on those that name a twin which `rollback` drops.
Strings programs_naming_twins(const Catalog& catalog, Migration migration);

/// The triggers, routines and events of the database, and those of others that name it. The text of
/// one that is withheld is empty.
std::vector<Program> stored_programs(const Catalog& catalog);

}  // namespace idmill::db::migrate::mysql
