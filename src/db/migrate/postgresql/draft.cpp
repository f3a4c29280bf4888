#include "db/migrate/postgresql/draft.hpp"

#include "db/migrate/postgresql/definition.hpp"
#include "db/migrate/postgresql/object_names.hpp"
#include "db/migrate/postgresql/sql.hpp"

namespace idmill::db::migrate::postgresql {
namespace {

std::string catalog_has(std::string_view query, const TableName& table, const std::string& name) {
  return statement(query, {{"table", literal(table)}, {"name", literal(name)}});
}

std::string add_key(const TableName& table, const SavedKey& key) {
  return alter(table, "ADD CONSTRAINT " + quote(key.name) + " " + key.definition);
}

std::string drop_constraint(const TableName& table, const std::string& name) {
  return alter(table, "DROP CONSTRAINT IF EXISTS " + quote(name));
}

Locks both_ends(const SavedKey& key, const TableName& table, Blocks blocks) {
  Locks locks{{key.parent}, blocks};
  add_once(locks.tables, table);
  return locks;
}

/// Before PostgreSQL 18 a partitioned table takes no NOT VALID key, so its partitions get it first.
TableNames first_holders(const Catalog& catalog, const SavedKey& key) {
  return key.valid ? catalog.key_holders(key.table) : TableNames{key.table};
}

Strings add_unvalidated(const TableName& table, const SavedKey& key) {
  Strings statements{add_key(table, key) + " NOT VALID"};
  append(statements, constraint_comment(table, key.name, table == key.table ? key.comment : ""));
  return statements;
}

}  // namespace

std::string IndexBuild::sql(bool concurrently) const {
  return std::string(unique ? "CREATE UNIQUE" : "CREATE") +
         (concurrently ? " INDEX CONCURRENTLY " : " INDEX ") + quote(name) + " ON " + quote(table) +
         " " + in_tablespace(shape, tablespace);
}

std::string CheckBuild::sql(bool scans) const {
  return alter(table,
               "ADD CONSTRAINT " + quote(name) + " " + definition + (scans ? "" : " NOT VALID"));
}

Draft::Draft(const Catalog& read, Migration& moving)
    : StepDraft(read, moving), catalog(read), session(read.session), owner(read.owner(moving)) {
  roles = {{"owner", quote(owner)},
           {"strangers", join(session.read_list("strangers", {owner}), ", ")}};
}

Change& Draft::change(const std::string& purpose, const Locks& locks, const Strings& statements) {
  return std::get<Change>(add(purpose, Change{.locks = locks, .statements = statements}).work);
}

Change& Draft::commit(const std::string& purpose, const Locks& locks, const Strings& statements) {
  Change& added = change(purpose, locks, statements);
  store_state();
  return added;
}

void Draft::build(const IndexBuild& index) {
  const std::string drop =
      "DROP INDEX CONCURRENTLY IF EXISTS " + quote(TableName{index.table.schema, index.name});
  // What a failed build leaves would slow every write, and may refuse some.
  add("build an index on " + shown(index.table) + " " + index.shape,
      Online{{drop, index.sql(true)}, true},
      catalog_has("has_valid_index", index.table, index.name))
      .undo = {Online{{drop}}};
}

void Draft::build(const std::vector<CheckBuild>& checks) {
  std::vector<Work> undo;
  for (const CheckBuild& check : checks) {
    const std::string what = check.definition + " on " + shown(check.table);
    const std::string constraint = " CONSTRAINT " + quote(check.name);
    const Locks locks{{check.table}};
    add("add " + what, Change{locks, {check.sql(false)}},
        catalog_has("has_constraint", check.table, check.name));
    undo.emplace_back(Change{locks, {drop_constraint(check.table, check.name)}});
    if (check.valid) {
      Action& action =
          add("validate " + what, Online{{alter(check.table, "VALIDATE" + constraint)}},
              catalog_has("has_valid_constraint", check.table, check.name));
      action.undo = undo;
      action.on_violation = "rows of " + shown(check.table) + " fail " + check.definition +
                            ": run `verify` to find them";
    }
  }
  append(planned_checks_, checks);
}

CheckBuild Draft::not_null_proof(const TableName& table, const std::string& column) const {
  const std::string definition = "CHECK (" + quote(column) + " IS NOT NULL)";
  return {
      .table = table, .name = scratch_name(migration, table, definition), .definition = definition};
}

Strings Draft::drop_scratch(const TableName& table) const {
  const std::string prefix = scratch_prefix(migration);
  Strings statements;
  for (const Table* part : catalog.table(table).tree()) {
    for (const schema::Check& check : part->checks) {
      if (check.name.starts_with(prefix) && !check.inherited) {
        add_once(statements, drop_constraint(part->table_name(), check.name));
      }
    }
    for (const Index& index : part->indexes) {
      if (index.name.starts_with(prefix)) {
        statements.push_back("DROP INDEX IF EXISTS " + quote(TableName{part->schema, index.name}));
      }
    }
  }
  for (const CheckBuild& check : planned_checks_) {
    if (catalog.root(check.table) == table) {
      add_once(statements, drop_constraint(check.table, check.name));
    }
  }
  return statements;
}

void Draft::establish(const SavedKey& key) {
  const std::string what = "foreign key " + shown(key.name) + " on ";
  const bool by_partition = key.valid && catalog.table(key.table).partitioned;
  for (const TableName& table : first_holders(catalog, key)) {
    // A partition that joins a table with the key may give its copy another name.
    const std::string or_whole =
        by_partition ? " OR (" + catalog_has("has_constraint", key.table, key.name) + ")" : "";
    add("add " + what + shown(table),
        Change{both_ends(key, table, Blocks::writers), add_unvalidated(table, key)},
        catalog_has("has_constraint", table, key.name) + or_whole);
    if (key.valid) {
      add("validate " + what + shown(table),
          Online{{alter(table, "VALIDATE CONSTRAINT " + quote(key.name))}, true},
          catalog_has("has_valid_constraint", table, key.name) + or_whole);
    }
  }
  if (by_partition) {
    // This adopts the partitions' validated keys, with no scan.
    Strings statements{add_key(key.table, key)};
    append(statements, constraint_comment(key.table, key.name, key.comment));
    add("add " + what + shown(key.table),
        Change{both_ends(key, key.table, Blocks::everybody), statements},
        catalog_has("has_constraint", key.table, key.name));
  }
}

void Draft::finish_keys() {
  if (migration.postgresql.unfinished_keys.empty()) {
    return;
  }
  for (const SavedKey& key : migration.postgresql.unfinished_keys) {
    establish(key);
  }
  migration.postgresql.unfinished_keys.clear();
  save("record that the foreign keys are valid");
}

Strings Draft::drop_key(const SavedKey& key) const {
  Strings statements{drop_constraint(key.table, key.name)};
  for (const TableName& leaf : catalog.key_holders(key.table)) {
    add_once(statements, drop_constraint(leaf, key.name));
  }
  return statements;
}

Strings Draft::add_unfinished(const SavedKey& key) {
  Strings statements;
  for (const TableName& table : first_holders(catalog, key)) {
    append(statements, add_unvalidated(table, key));
  }
  std::erase_if(migration.postgresql.unfinished_keys, [&](const SavedKey& other) {
    return other.table == key.table && other.name == key.name;
  });
  if (key.valid) {
    migration.postgresql.unfinished_keys.push_back(key);
  }
  return statements;
}

Bindings Draft::private_table(const TableName& table) const {
  return roles + Bindings{{"private", quote(table)}};
}

Strings index_properties(const Index& like, const std::string& name) {
  const TableName table = like.table->table_name();
  Strings statements = constraint_comment(table, name, like.constraint_comment);
  append(statements, comment_on("INDEX " + quote(TableName{table.schema, name}), like.comment));
  if (like.clustered) {
    statements.push_back(alter(table, "CLUSTER ON " + quote(name)));
  }
  if (like.replica_identity) {
    statements.push_back(alter(table, "REPLICA IDENTITY USING INDEX " + quote(name)));
  }
  return statements;
}

}  // namespace idmill::db::migrate::postgresql
