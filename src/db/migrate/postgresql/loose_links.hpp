#pragma once

// Links that no foreign key declares: those that the user names, and those that are likely.

#include <string>
#include <vector>

#include "db/migrate/postgresql/catalog.hpp"

namespace idmill::db::migrate::postgresql {

/// --references TABLE.COLUMN, TABLE.COLUMN=PARENT or TABLE.COLUMN=PARENT:TYPE.
struct Reference {
  ColumnName link;
  TableName parent;
  /// Each is empty unless the link is polymorphic.
  std::string type_column;
  std::string type_value;
};

/// The key that a table had when the migration began. Null if it is not one column.
const Column* old_key(const Catalog& catalog, const State& state, const TableName& name);

/// `catalog` has every table. Refuses a polymorphic column that is given without its type.
std::vector<Reference> read_references(const Catalog& catalog, const State& state);
/// The TABLE.COLUMN of a --references.
std::string link_spelling(const std::string& reference);

/// Whether rows of a polymorphic link's column have a type that no link follows.
bool has_other_types(Session& session, const State& state, const Link& link);

/// Sentences on the columns that are neither followed nor dismissed.
struct LooseLinks {
  /// Both the name and the values fit.
  Strings likely;
  /// Only the name: no value was seen.
  Strings possible;
};

/// `thorough` reads more rows.
LooseLinks find_loose_links(Session& session, const State& state, bool thorough);

/// One that `contract` made, in this migration or an earlier one.
bool is_map(const Table& table);

}  // namespace idmill::db::migrate::postgresql
