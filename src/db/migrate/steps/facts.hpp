#pragma once

// The sentences of `plan` and `status` that are the same on every engine.

#include <string>

#include "db/migrate/model/live_schema.hpp"
#include "db/migrate/steps/engine.hpp"

namespace idmill::db::migrate {

/// Whether a retype copies whole tables, as on MySQL. A column is then its own twin.
bool is_by_copy(const Migration& migration);

/// What the new ids carry.
Strings describe_ids(const Migration& migration);
/// Where each parent's map is.
Strings describe_maps(const Migration& migration);
/// Each chosen table's present key, then its ids or its map.
Strings describe_keys(const LiveSchema& catalog, const Migration& migration);
/// Says which tables have been through `cleanup`, which leaves no record but their maps. `catalog`
/// has every table.
Strings finished_without_record(const LiveSchema& catalog, const TableNames& named);

/// As Mover::drift.
Strings drift_of(Planner& planner, Migration migration);

/// The engine's findings, with the links that no foreign key declares.
Findings findings_of(Planner& planner, const Migration& migration);

}  // namespace idmill::db::migrate
