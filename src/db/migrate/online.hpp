#pragma once

// Schema changes whose slow part runs beside the application. Each resumes where it was stopped.

#include <string>

#include "db/migrate/catalog.hpp"
#include "db/migrate/migration.hpp"

namespace idmill::db::migrate {

std::string alter(const Table& table, const std::string& action);

/// Builds the index concurrently, unless it is there. A half-built one is dropped first.
void build_index(Session& session, const Index& index);
/// The index that `backfill` gives a twin, for a table or one of its partitions.
Index twin_index(const Table& table, const Link& link);
/// Makes a partitioned index or key, which adopts the matching indexes of the partitions.
Strings create_partitioned_index(const Index& index);
/// Gives the new index or key the comments, CLUSTER mark and replica identity that `index` holds.
Strings index_properties(const Index& index);

/// Adds the check without a scan, then validates it if it is to be valid.
void add_check(Session& session, const Check& check);
/// Once valid, it lets SET NOT NULL skip its scan.
Check not_null_proof(const State& state, const Table& table, const std::string& column);
Strings set_not_null(const State& state, const Table& table, const std::string& column);
/// Drops the indexes and checks that an unfinished step left.
void drop_scratch(Migration& migration);

Strings constraint_comment(const Table& table, const std::string& name, const std::string& comment);

}  // namespace idmill::db::migrate
