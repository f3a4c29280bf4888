#pragma once

// The live schema. Steps read it afresh, because weeks may pass between them.

#include <string>
#include <vector>

#include "db/migrate/postgresql/session.hpp"
#include "db/migrate/state.hpp"
#include "db/schema/schema.hpp"

namespace idmill::db::migrate::postgresql {

using schema::Column;
using schema::Index;
using schema::Table;

struct Catalog {
  /// Every table, without definitions.
  explicit Catalog(Session& open);
  /// These tables and their neighbours, in full.
  Catalog(Session& open, const TableNames& tables);

  /// Each refuses when there is none.
  const Table& table(const TableName& name) const;
  const Column& column(const TableName& name, const std::string& column_name) const;

  /// The tables that hold its rows: itself, its partitions, or itself and those that inherit from
  /// it.
  TableNames leaves(const TableName& name) const;
  /// Those that a key on it covers, and those that need a trigger of their own. A partition takes
  /// both from its table, and a table that inherits takes neither.
  TableNames key_holders(const TableName& name) const;
  TableNames trigger_holders(const TableName& name) const;
  /// The topmost table above it, which has the twins; or else the table.
  TableName root(const TableName& name) const;
  double estimated_rows(const TableName& name) const;

  /// Every foreign key in sight, oldest first, as it will be once the state's are finished. They
  /// act in that order: a cascade may delete the rows that a later key would refuse to leave.
  std::vector<SavedKey> keys(const State& state) const;

  /// Of the functions and tables that the migration makes: the tables' present owner if they have
  /// one, so that a superuser's run leaves nothing privileged behind.
  std::string owner(const State& state) const;

  Session& session;
  schema::Schema schema;
};

SavedKey saved(const schema::ForeignKey& key);
TableName table_in(const Row& row);

/// Takes a name as SQL spells it, and refuses when there is no such table.
TableName find_table(Session& session, const std::string& spelling);
/// The parts of a name as SQL reads it. None when it is malformed.
Strings name_parts(Session& session, const std::string& spelling);
/// As SQL reads the spelling; or as it stands, when only that can be meant.
std::string column_name(Session& session, const Table& table, const std::string& spelling);
/// Reads the TABLE.COLUMN of an option. A partition's column is that of the whole table.
ColumnName find_column(const Catalog& catalog, const std::string& option,
                       const std::string& spelling);
std::string zone_name(Session& session, const std::string& spelling);

}  // namespace idmill::db::migrate::postgresql
