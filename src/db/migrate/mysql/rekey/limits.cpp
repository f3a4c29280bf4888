#include "db/migrate/mysql/rekey/limits.hpp"

#include <algorithm>

#include "db/migrate/mysql/definition.hpp"
#include "db/migrate/mysql/rekey/bindings.hpp"
#include "db/migrate/mysql/rekey/keys.hpp"
#include "db/migrate/mysql/rekey/rebuilds.hpp"

namespace idmill::db::migrate::mysql {
namespace {

/// MariaDB blocks the writers for any ALTER TABLE beside such an index.
bool has_unique_hash(const Table& table) {
  return std::ranges::any_of(table.indexes, [](const Index& index) {
    return index.unique && shape_of(index).find(") USING HASH") != std::string::npos;
  });
}

bool writes_shared_columns(const Migration& migration, const schema::ForeignKey& key) {
  const bool writes = key.on_delete == schema::Action::set_null || cascades_updates(key);
  return writes && std::ranges::any_of(key.parent_columns, [&](const Column* column) {
           return column == nullptr || !is_replaced_integer(migration, *column);
         });
}

bool has_temporal_key(const Table& table) {
  const sql::Tokens tokens = mysql_tokens(table.definition);
  return std::ranges::adjacent_find(tokens, [](const sql::Token& word, const sql::Token& next) {
           return word == "WITHOUT" && next == "OVERLAPS";
         }) != tokens.end();
}

std::string uncopiable_key(const Catalog& catalog, const Migration& migration, const Table& table) {
  for (const auto* foreign : integer_foreign_keys(migration, table)) {
    if (writes_shared_columns(migration, *foreign)) {
      return "has the composite foreign key " + shown(foreign->name) +
             ", which would cascade into columns that its copy shares";
    }
    if (foreign->definition.empty()) {
      return "has a foreign key whose definition the server does not show: " + shown(foreign->name);
    }
    if (catalog.session.setting("restrict_fk_on_non_standard_key") == "ON" &&
        !refers_to_unique_index(*foreign)) {
      return "has the foreign key " + shown(foreign->name) +
             " to columns that are not unique, and this server would refuse its copy: give them a "
             "unique index, or turn restrict_fk_on_non_standard_key off";
    }
  }
  return {};
}

std::string unalterable(const Catalog& catalog, const Migration& migration, const Table& table) {
  if (table.storage_engine != "InnoDB") {
    return "is a " + table.storage_engine + " table, and only InnoDB's change online";
  }
  if (has_option(table, "PARTITION BY") || has_option(table, "SYSTEM VERSIONING")) {
    return "is partitioned or system-versioned";
  }
  if (has_line(table, "VECTOR KEY") || has_temporal_key(table)) {
    return "has a VECTOR index or a key WITHOUT OVERLAPS, so it cannot change online: drop that "
           "index for the migration";
  }
  if (catalog.session.is_mariadb() && has_unique_hash(table)) {
    return "has a unique index USING HASH, so it cannot change online";
  }
  if (const Index* index = implicit_key(table);
      contains(integer_indexes(migration, table), index)) {
    return "has no primary key, and InnoDB uses " + shown(index->name) +
           " as one: make it the primary key";
  }
  if (sweep_of(migration, table).source.empty()) {
    return "has no primary key and no index on its link, so it cannot be filled in batches";
  }
  return uncopiable_key(catalog, migration, table);
}

}  // namespace

Strings limits_of(const Catalog& catalog, const Migration& migration, const TableName& name) {
  const Table& table = catalog.table(name);
  if (const std::string why = unalterable(catalog, migration, table); !why.empty()) {
    return {shown(name) + " " + why};
  }
  return will_be_copied(catalog, migration, table) ? obstacles_in_table(catalog, {name})
                                                   : Strings();
}

const Index* implicit_key(const Table& table) {
  const auto found = std::ranges::find_if(table.indexes, [](const Index& index) {
    return index.unique && std::ranges::all_of(index.columns, [](const Column* column) {
             return column != nullptr && !column->nullable;
           });
  });
  return table.primary_index() || found == table.indexes.end() ? nullptr : &*found;
}

}  // namespace idmill::db::migrate::mysql
