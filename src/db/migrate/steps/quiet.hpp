#pragma once

// The evidence that `contract` wants: no table was written by integers alone within --quiet-for.

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "db/migrate/steps/engine.hpp"

namespace idmill::db::migrate {

/// Such as 2026-03-01T12:00:00Z.
std::string second_in_utc(std::int64_t second);

/// Empty unless the migration is a rekey whose triggers are at work.
std::vector<OldWrites> old_writes_of(Planner& planner, Migration migration);
/// A sentence on one table.
std::string describe_writes(const OldWrites& writes);

/// Adds the actions that start a record that is missing, and refuse unless it is quiet.
void require_quiet(Mover& mover);
/// An engine looks again just before there is no way back: in an action of its own, or under the
/// locks of one.
void check_quiet(Mover& mover);
std::function<void()> quiet_recheck(Mover& mover);

}  // namespace idmill::db::migrate
