#pragma once

// The foreign keys and checks of MySQL and MariaDB, for tables that have their columns and their
// SHOW CREATE TABLE.

#include "db/schema/catalog.hpp"

namespace idmill::db::schema {

/// Each row has a schema, table, column and key, then the parent's schema, table and column. A
/// key's rows are in its order.
void add_mysql_foreign_keys(const Connection& connection, const Rows& key_columns, Schema& schema);
void add_mysql_checks(const Connection& connection, Schema& schema);

}  // namespace idmill::db::schema
