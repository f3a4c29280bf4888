#include <algorithm>

#include "db/migrate/postgresql/definition.hpp"
#include "db/migrate/postgresql/dependents.hpp"
#include "db/migrate/postgresql/object_names.hpp"
#include "db/migrate/postgresql/rekey/kept_integers.hpp"
#include "db/migrate/postgresql/sql.hpp"
#include "db/sql/lexer.hpp"

namespace idmill::db::migrate::postgresql {
namespace {

/// Whether the index and its copy would together do what the index does now.
bool can_be_shared(const Index& index, const Column& integer) {
  const sql::Tokens tokens(index.definition, sql::Dialect::postgresql);
  const auto named = std::ranges::count_if(
      tokens, [&](const sql::Token& token) { return token.names(integer.name); });
  return contains(index.columns, &integer) && named == 1 && !index.primary &&
         !index.replica_identity && !index.exclusion && !index.table->partitioned &&
         index.timing == Timing::immediate && tokens.find("NULLS NOT DISTINCT") == tokens.size();
}

void add_indexes_of(const Column& integer, const Twins& twins, KeptIndexes& found) {
  const TableName table = integer.table->table_name();
  for (const Index& index : integer.table->indexes) {
    if (!contains(index.uses, &integer) || !index.valid || index.attached) {
      continue;
    }
    if (can_be_shared(index, integer)) {
      found.copies.push_back(
          {table, fit(index.name, "_" + digest(twins.at(integer.name)).substr(0, 4) + "_uuid"),
           on_twins(index_shape(index.definition), twins), index.unique, index.tablespace});
    } else if (index.unique || index.exclusion) {
      found.obstacles.push_back(
          shown(index.name) + " on " + shown(table) + " could not hold for both " +
          shown(integer.name) +
          " and its twin: follow every type, or make it a plain unique index");
    }
  }
}

}  // namespace

KeptIndexes kept_indexes(const Catalog& catalog, const Migration& migration) {
  KeptIndexes found;
  for (const auto& [table, column] : migration.kept_columns()) {
    for (const Column* copy : schema::copies_of(catalog.column(table, column))) {
      add_indexes_of(*copy, migration.twins_in(table), found);
    }
  }
  return found;
}

Strings readers_of_kept_integers(const Catalog& catalog, const Migration& migration,
                                 const KeyUses& uses) {
  Strings obstacles;
  for (const ColumnName& name : migration.kept_columns()) {
    const std::string twin = migration.twins_in(name.table).at(name.column);
    const auto judge = [&](const std::string& title, const std::string& definition) {
      const sql::Tokens tokens(definition, sql::Dialect::postgresql);
      if (tokens.has_name(name.column) && !tokens.has_name(twin)) {
        add_once(obstacles, title + " reads " + shown(name.table, name.column) +
                                ", which new rows of the followed types leave NULL: make it read " +
                                shown(twin) + " too, or drop it");
      }
    };
    for (const Column* copy : schema::copies_of(catalog.column(name.table, name.column))) {
      for (const schema::Check& check : copy->table->checks) {
        if (contains(check.uses, copy) && !check.inherited && !uses.only_forbids_negatives(check)) {
          judge("constraint " + shown(check.name), check.definition);
        }
      }
    }
    const Dependents dependents = dependents_of(catalog, migration, {name}, {});
    for (const Dependent& object : dependents.objects) {
      if (object.kind != Dependent::Kind::statistics) {
        judge(object.title, object.create);
      }
    }
  }
  return obstacles;
}

// Every present row has its integer, so the check needs no scan.
Strings let_integer_be_null(const Catalog& catalog, const Link& link) {
  if (catalog.column(link.table, link.column).nullable) {
    return {};
  }
  return {alter_column(link.table, link.column, "DROP NOT NULL"),
          alter(link.table, "ADD CONSTRAINT " +
                                quote(fit(link.table.name + "_" + link.column, "_or_uuid")) +
                                " CHECK (" + quote(link.column) + " IS NOT NULL OR " +
                                quote(link.twin) + " IS NOT NULL) NOT VALID")};
}

}  // namespace idmill::db::migrate::postgresql
