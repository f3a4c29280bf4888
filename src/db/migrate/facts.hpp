#pragma once

// The sentences of `plan` and `status` that are the same on every engine.

#include <string>

#include "db/migrate/engine.hpp"
#include "db/migrate/live_schema.hpp"

namespace idmill::db::migrate {

/// What the new ids carry.
Strings describe_ids(const State& state);
/// Each chosen table's present key, then its ids or its map.
Strings describe_keys(const LiveSchema& catalog, const State& state);
/// `cleanup` leaves no record, but it leaves the maps. `catalog` has every table.
Strings finished_without_record(const LiveSchema& catalog, const TableNames& named);

/// Adds the links that no foreign key declares. `catalog` has every table.
void add_loose_links(Findings& found, const LiveSchema& catalog, const State& state);

}  // namespace idmill::db::migrate
