#pragma once

// The live schema of one database, and what InnoDB can do to its tables online.

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "analysis/column_names.hpp"
#include "db/migrate/model/live_schema.hpp"
#include "db/migrate/mysql/objects.hpp"
#include "db/migrate/mysql/session.hpp"
#include "db/schema/mysql_definition.hpp"

namespace idmill::db::migrate::mysql {

struct Catalog final : LiveSchema {
  explicit Catalog(Session& open);

  TableName table_named(const std::string& spelling) const override;
  std::string zone_named(const std::string& spelling) const override;
  std::string column_named(const Table& table, const std::string& spelling) const override;
  Strings parts_of(const std::string& spelling) const override;
  bool has_types_beyond(const Link& link, const Strings& types) const override;
  Strings obstacles_to_twins(const Migration& migration, const TableName& name) const override;

  /// The rows of the template keys_from_elsewhere, which is slow.
  const Rows& outside_keys() const;

  /// Whether ALGORITHM=INSTANT adds a column to the table.
  bool adds_instantly(const Table& table) const;
  /// Whether a new column can follow any other, and not only the last.
  bool places_columns(const Table& table) const;
  /// Whether a column that is in no index goes without a rebuild.
  bool drops_instantly(const Table& table) const;

  Session& session;
  /// The tables that a rebuild by copy has made, and their foreign keys. `schema` lacks them.
  schema::Schema copies;
  /// What is there, and what the steps that have been planned on this catalog will make.
  mutable Objects planned;

 private:
  mutable std::optional<Rows> outside_keys_;
};

/// The table that the user's spelling names, in another case if that leaves no doubt.
TableName table_among(const TableNames& tables, const std::string& database,
                      const std::string& spelling);
/// Whether a batch can end at a value of this column. The text of an ENUM or a FLOAT does not
/// compare as the index orders it.
bool can_bound(const Column* column);
bool refers_to_unique_index(const schema::ForeignKey& key);
/// Whether it has a virtual column, or an index on an expression, which hides one.
bool has_virtual_columns(const Table& table);
/// The rows of the table, as `c`, in the order of an index, and the columns to cut them by. The
/// source is empty if no index will do.
Fill sweep_of(const Migration& migration, const Table& table);

/// Each table's bytes, with its indexes.
std::map<std::string, double> table_sizes(Session& session);

using detail::same_name;
using schema::mysql_tokens;

/// Whether a table, an index, a key or a trigger of this name is idmill's.
bool is_own(std::string_view name);
/// Whether it belongs to a rebuild by copy.
inline constexpr std::string_view copy_prefix = "idmill_copy_";
inline bool is_of_copy(std::string_view name) { return name.starts_with(copy_prefix); }

}  // namespace idmill::db::migrate::mysql
