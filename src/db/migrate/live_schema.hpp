#pragma once

// The schema of today, and how its engine reads the names in options. Steps read it afresh, because
// weeks may pass between them.

#include <string>

#include "db/migrate/state.hpp"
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

  /// Each refuses when there is none.
  const Table& table(const TableName& name) const;
  const Column& column(const TableName& name, const std::string& column_name) const;
  /// Reads the TABLE.COLUMN of an option. A partition's column is that of the whole table.
  ColumnName find_column(const std::string& option, const std::string& spelling) const;
  virtual TableName table_named(const std::string& spelling) const = 0;
  virtual std::string zone_named(const std::string& spelling) const = 0;

  /// The name that is meant, whether or not the table has such a column.
  virtual std::string column_named(const Table& table, const std::string& spelling) const = 0;
  /// The parts of a dotted name. None when it is malformed.
  virtual Strings parts_of(const std::string& spelling) const = 0;

  /// The topmost table above it, which has the twins; or else the table.
  TableName root(const TableName& name) const;
  /// Whether rows of a polymorphic link's column have a type that is not among these.
  virtual bool has_types_beyond(const Link& link, const Strings& types) const = 0;

  Connection& connection;
  const Options& options;
  schema::Schema schema;
};

/// Of a built-in integer type, and no domain or decimal.
bool is_plain_integer(const Column& column);

}  // namespace idmill::db::migrate
