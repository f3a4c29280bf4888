#include "db/migrate/model/old_writes.hpp"

namespace idmill::db::migrate {

std::vector<WriteClock> write_clocks(const Migration& migration) {
  std::vector<WriteClock> clocks;
  for (const TableName& table : migration.tables()) {
    clocks.push_back({table, WriteKind::integers});
    if (migration.rekey().parent_of(table) != nullptr) {
      clocks.push_back({table, WriteKind::keyless});
    }
  }
  return clocks;
}

std::vector<OldWrites> read_clocks(
    const std::vector<WriteClock>& clocks, std::int64_t now,
    const std::function<std::optional<std::int64_t>(const WriteClock&)>& value_of) {
  std::vector<OldWrites> tables;
  for (const WriteClock& clock : clocks) {
    if (tables.empty() || tables.back().table != clock.table) {
      tables.push_back({.table = clock.table, .now = now});
    }
    OldWrites& writes = tables.back();
    const std::optional<std::int64_t> value = value_of(clock);
    if (!value) {
      writes.recorded = false;
    } else if (*value > 0) {
      (clock.kind == WriteKind::integers ? writes.integers : writes.keyless) = value;
    } else if (*value < 0 && clock.kind == WriteKind::integers) {
      writes.began = -*value;
    }
  }
  return tables;
}

}  // namespace idmill::db::migrate
