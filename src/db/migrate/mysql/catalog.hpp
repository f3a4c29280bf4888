#pragma once

// The live schema of one database, and what InnoDB can do to its tables online.

#include <string>
#include <vector>

#include "db/migrate/live_schema.hpp"
#include "db/migrate/mysql/session.hpp"

namespace idmill::db::migrate::mysql {

struct Catalog final : LiveSchema {
  explicit Catalog(Session& open);

  TableName table_named(const std::string& spelling) const override;
  std::string zone_named(const std::string& spelling) const override;
  std::string column_named(const Table& table, const std::string& spelling) const override;
  Strings parts_of(const std::string& spelling) const override;
  bool has_types_beyond(const Link& link, const Strings& types) const override;

  /// Whether ALGORITHM=INSTANT adds a column to the table.
  static bool adds_instantly(const Table& table);
  /// Whether a new column can follow any other, and not only the last.
  bool places_columns(const Table& table) const;
  /// Whether a column that is in no index goes without a rebuild.
  bool drops_instantly(const Table& table) const;

  Session& session;
};

/// The table that the user's spelling names, in another case if that leaves no doubt.
TableName table_among(const TableNames& tables, const std::string& database,
                      const std::string& spelling);
/// Also those behind an index on an expression.
bool has_virtual_columns(const Table& table);
/// The rows of the table, as `c`, in the order of an index, and the columns to cut them by. The
/// source is empty if no index will do.
Fill sweep_of(const State& state, const Table& table);

/// Whether SQL has the name as a word, in any case.
bool mentions(std::string_view sql, std::string_view name);
bool same_name(std::string_view one, std::string_view other);
/// What idmill makes has such a name.
bool is_own(std::string_view name);

}  // namespace idmill::db::migrate::mysql
