#pragma once

// What the triggers of a rekey record of the writes that `contract` would break.

#include <array>
#include <cstdint>
#include <functional>
#include <optional>
#include <string_view>
#include <vector>

#include "db/migrate/model/migration.hpp"

namespace idmill::db::migrate {

/// `integers` gave an integer and not its twin. `keyless` inserted a parent with neither half, as
/// the old build or the new one may.
enum class WriteKind { integers, keyless };

/// One entry of the record. It holds the Unix second of the last such write, or 0 for none since
/// `expand`. If the record began after `expand`, it starts as that second, negated.
struct WriteClock {
  TableName table;
  WriteKind kind = WriteKind::integers;
};

/// Every table has a clock for integers, and a parent has both.
std::vector<WriteClock> write_clocks(const Migration& migration);

/// What the record says of a table, in the server's Unix seconds.
struct OldWrites {
  TableName table;
  /// False if the table's triggers keep no record, as those of an earlier release do not.
  bool recorded = true;
  std::int64_t now = 0;
  /// When the record began, if that was after `expand` and it has no write by integers yet.
  std::optional<std::int64_t> began;
  std::optional<std::int64_t> integers;
  std::optional<std::int64_t> keyless;
};

/// Reads the record afresh at each call. It lasts as long as the session.
using OldWritesReader = std::function<std::vector<OldWrites>()>;

/// `value_of` gives nothing for a clock that is not there.
std::vector<OldWrites> read_clocks(
    const std::vector<WriteClock>& clocks, std::int64_t now,
    const std::function<std::optional<std::int64_t>(const WriteClock&)>& value_of);

}  // namespace idmill::db::migrate

template <>
inline constexpr auto idmill::names<idmill::db::migrate::WriteKind> =
    std::to_array<std::string_view>({"integers", "keyless"});
