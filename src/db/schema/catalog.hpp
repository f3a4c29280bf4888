#pragma once

// What the engines' readers share.

#include <map>
#include <string>
#include <string_view>

#include "db/schema/schema.hpp"

namespace idmill::db::schema {

/// A Schema while it is being filled. A reader adds what the engine says, and `finish` works out
/// what follows from that.
class Catalog {
 public:
  explicit Catalog(const Connection& connection) : connection_(connection) {}

  Schema& schema() noexcept { return schema_; }

  Table& add_table(const TableName& name);
  Column& add_column(Table& table, const std::string& name);

  /// Each is null when there is none.
  Table* find(const TableName& name);
  Column* find(const Table& table, const std::string& column);

  Schema finish() &&;

 private:
  Column* edit(const Column* column);
  void mark_columns(const Index& index);
  void mark_columns(const ForeignKey& key);

  const Connection& connection_;
  Schema schema_;
  std::map<std::pair<const Table*, std::string>, Column*> columns_;
};

/// Makes it an integer column of that many bits, or decimal digits.
void hold_bits(Column& column, int bits, bool is_unsigned = false);
void hold_digits(Column& column, int digits);
/// Makes it a floating-point column with that many bits of precision.
void hold_approximately(Column& column, int bits);

/// Takes SQL's words, such as "SET NULL".
Action action_named(std::string_view words);

void read_postgresql_catalog(Connection& connection, const Scope& scope, Catalog& catalog);
void read_mysql_catalog(Connection& connection, const Scope& scope, Catalog& catalog);
void read_sqlite_catalog(Connection& connection, Catalog& catalog);

}  // namespace idmill::db::schema
