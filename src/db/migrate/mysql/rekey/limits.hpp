#pragma once

// The tables that InnoDB cannot take through a migration online.

#include "db/migrate/mysql/catalog.hpp"

namespace idmill::db::migrate::mysql {

/// Why the table can neither take its ALTERs online nor be copied, in sentences.
Strings limits_of(const Catalog& catalog, const Migration& migration, const TableName& name);

/// Without a primary key, InnoDB keeps the rows in the first unique index that could be one.
const Index* implicit_key(const Table& table);

}  // namespace idmill::db::migrate::mysql
