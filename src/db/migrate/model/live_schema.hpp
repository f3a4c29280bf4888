#pragma once

// The schema of today, and how its engine reads the names in options. Steps read it afresh, because
// weeks may pass between them.

#include <string>

#include "db/migrate/model/migration.hpp"
#include "db/schema/schema.hpp"

namespace idmill::db::migrate {

using schema::Column;
using schema::Index;
using schema::Table;

class LiveSchema {
 public:
  LiveSchema(Connection& open, const Options& given, const schema::Scope& scope);
  LiveSchema(const LiveSchema&) = delete;
  LiveSchema& operator=(const LiveSchema&) = delete;
  virtual ~LiveSchema() = default;

  /// These two refuse if there is no such table or column.
  const Table& table(const TableName& name) const;
  const Column& column(const TableName& name, const std::string& column_name) const;
  /// Reads the TABLE.COLUMN of an option. A partition's column is that of the whole table.
  ColumnName find_column(const std::string& option, const std::string& spelling) const;
  virtual TableName table_named(const std::string& spelling) const = 0;
  virtual std::string zone_named(const std::string& spelling) const = 0;

  /// The column's name that an option spells, whether or not the table has such a column.
  virtual std::string column_named(const Table& table, const std::string& spelling) const = 0;
  /// The parts of a dotted name. None when it is malformed.
  virtual Strings parts_of(const std::string& spelling) const = 0;

  /// The table that has the twins: for a partition or an heir, the topmost table above it.
  TableName root(const TableName& name) const;
  /// Whether rows of a polymorphic link's column have a type that is not among these.
  virtual bool has_types_beyond(const Link& link, const Strings& types) const = 0;
  /// Whether the rows of a polymorphic link's type have a value in its twin. An engine that cannot
  /// take over an earlier migration's twin says that they do.
  virtual bool has_twins_for_type(const Link& /*link*/) const { return true; }
  /// Why the table cannot get twins, if it cannot.
  virtual Strings obstacles_to_twins(const Migration& migration, const TableName& name) const = 0;

  Connection& connection;
  const Options& options;
  schema::Schema schema;
};

/// Whether the column has a built-in integer type, and not a domain or a decimal.
bool is_plain_integer(const Column& column);
/// Also for MySQL's "bigint(20) unsigned".
bool is_bigint(const Column& column);

}  // namespace idmill::db::migrate
