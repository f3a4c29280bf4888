#include "db/migrate/postgresql/retype/column_swap.hpp"
#include "db/migrate/postgresql/definition.hpp"
#include "db/migrate/postgresql/object_names.hpp"
#include "db/migrate/postgresql/positions.hpp"
#include "db/migrate/postgresql/retype/conversions.hpp"
#include "db/migrate/postgresql/retype/rewrites.hpp"
#include "db/migrate/postgresql/sql.hpp"
#include "db/sql/lexer.hpp"
#include "db/sql/trial.hpp"

namespace idmill::db::migrate::postgresql {
namespace {

/// A key between a bigint and an integer works, so one end is enough. Not so for text and a uuid.
std::vector<SavedKey> converted_keys(const Catalog& catalog, const Migration& migration) {
  std::vector<SavedKey> keys = catalog.keys(migration);
  std::erase_if(keys, [&](const SavedKey& key) {
    const Twins own = migration.twins_in(catalog.root(key.table));
    const Twins targets = migration.twins_in(catalog.root(key.parent));
    bool touched = false;
    bool uneven = false;
    for (std::size_t i = 0; i < key.columns.size(); ++i) {
      touched = touched || own.contains(key.columns[i]) || targets.contains(key.parent_columns[i]);
      uneven = uneven || own.contains(key.columns[i]) != targets.contains(key.parent_columns[i]);
    }
    return !touched || (uneven && migration.kind == Target::uuid);
  });
  return keys;
}

/// Whether a check can only be about how one id is spelled: it excludes no value by name, nor NULL.
bool is_about_form(const schema::Check& check) {
  const sql::Tokens tokens(check.definition, sql::Dialect::postgresql);
  for (std::size_t i = 0; i <= tokens.closing(1); ++i) {
    const bool is_value = tokens[i].kind == sql::Token::Kind::string && tokens[i] != "''" &&
                          !tokens[i - 1].is_one_of({"~", "~*", "~~", "~~*"});
    if (is_value || tokens[i].is("not")) {
      return false;
    }
  }
  return check.uses.size() == 1;
}

Strings retyped_sequences(const Catalog& catalog, const Migration& migration,
                          const Conversion& conversion) {
  const Column& column = catalog.column(conversion.table, conversion.column);
  Strings statements;
  for (const schema::Counter& counter : catalog.schema.counters) {
    if (counter.column == &column && !conversion.sequence_type.empty()) {
      const std::string bound =
          migration.retype().swapped ? " MAXVALUE " + largest_of(conversion.type) : " NO MAXVALUE";
      statements.push_back("ALTER SEQUENCE " + counter.sequence + " AS " +
                           (migration.retype().swapped ? conversion.sequence_type : "bigint") +
                           (conversion.sequence_capped ? bound : ""));
    }
  }
  return statements;
}

/// What numbers a column: the statements for before the columns exchange names, and for after.
struct Handover {
  Strings before;
  Strings after;
};

Handover hand_over(const Draft& draft, const Migration& migration, const Conversion& conversion) {
  const TableName& table = conversion.table;
  const Column& column = draft.catalog.column(table, conversion.column);
  Handover moves;
  if (migration.is_swapped() && !conversion.in_place) {
    moves.before.push_back(alter_column(table, conversion.twin, "DROP DEFAULT"));
  } else if (const std::string mark = mark_of_absence(draft.catalog, conversion); !mark.empty()) {
    moves.after.push_back(alter_column(table, conversion.twin, "SET DEFAULT " + mark));
  }
  // ALTER TYPE changes an identity's sequence too.
  if (column.identity != schema::Identity::none && conversion.in_place) {
    return moves;
  }
  if (column.identity != schema::Identity::none) {
    for (const Row& row : draft.session.read(
             "identity_move", {quote(table), column.name, draft.roles.at("strangers")})) {
      (row[0].boolean() ? moves.before : moves.after).push_back(row[1].text());
    }
    return moves;
  }
  moves.before.push_back(alter_column(table, column.name, "DROP DEFAULT"));
  // A partition, or a table that inherits, may have a default and a sequence of its own.
  for (const Column* copy : schema::copies_of(column)) {
    if (const std::string value = next_default(draft.catalog, migration, conversion, *copy);
        !value.empty()) {
      moves.after.push_back("ALTER TABLE ONLY " + copy->table->sql + " ALTER " + column.sql +
                            " SET DEFAULT " + value);
    }
    for (const Row& owned :
         draft.catalog.facts_of("owned_sequences", copy->table->table_name(), column.name)) {
      moves.after.push_back("ALTER SEQUENCE " + owned[0].text() + " OWNED BY " + copy->table->sql +
                            "." + column.sql);
    }
  }
  append(moves.after, retyped_sequences(draft.catalog, migration, conversion));
  return moves;
}

}  // namespace

ColumnSwap::ColumnSwap(const Catalog& catalog, const Migration& migration)
    : Replacement(catalog, migration) {
  survey(converted_keys(catalog, migration));
  if (!migration.is_swapped()) {
    append(obstacles_, functions_that_fill_twins(catalog, migration));
  }
  for (const Conversion& conversion : migration.retype().conversions) {
    if (migration.kind == Target::uuid && !migration.is_swapped()) {
      append(obstacles_, obstacles_to_uuid(catalog, migration, conversion));
    }
    // No trigger keeps the user from altering such a column meanwhile.
    const Column& column = catalog.column(conversion.table, conversion.column);
    if (conversion.in_place && !is_plain_integer(column)) {
      obstacles_.push_back(shown(conversion.table, conversion.column) + " has become " +
                           column.type);
    }
  }
}

void ColumnSwap::prepare(Draft& draft) const {
  Replacement::prepare(draft);
  if (!rewritten_tables(migration_).empty()) {
    draft.add("wait for older snapshots, to which a rewritten table would be empty", Await());
  }
}

// What concerns only the text of an id stays on the old column, which `rollback` may bring back.
void ColumnSwap::cannot_rebuild(const std::string& what, const std::string& definition,
                                bool may_go) {
  if (may_go) {
    warnings_.push_back(what + " makes sense only for text, and will go with it: " + definition);
  } else {
    Replacement::cannot_rebuild(what, definition, may_go);
  }
}

std::string ColumnSwap::adapted(const std::string& definition, const Twins& twins) const {
  if (migration_.kind == Target::uuid) {
    return without_text_casts(definition, twins);
  }
  return migration_.is_swapped() ? as_it_was(definition, migration_.postgresql.former_definitions)
                                 : definition;
}

// In a view, only its name tells a changed column from another. So a change that the server rejects
// is not made.
Dependents ColumnSwap::adapted(Dependents dependents) const {
  Twins twins;
  for (const Conversion& conversion : migration_.retype().conversions) {
    twins[conversion.column] = conversion.twin;
  }
  Dependents changed = dependents;
  for (Dependent& object : changed.objects) {
    object.create = adapted(object.create, twins);
    object.query = adapted(object.query, twins);
  }
  const auto objections = try_on_next_types(catalog_, migration_, changed);
  for (std::size_t i = 0; i < changed.objects.size(); ++i) {
    const auto objection = objections.find(changed.objects[i].title);
    if (objection == objections.end() || !sql::is_type_error(objection->second)) {
      dependents.objects[i] = changed.objects[i];
    }
  }
  return dependents;
}

// After the swap, the trigger writes each new id to the old column, which must then pass the check.
bool ColumnSwap::outlasts_swap(const schema::Check& check) const {
  Strings values;
  for (const Conversion& conversion : migration_.retype().conversions) {
    if (conversion.table == catalog_.root(check.table->table_name())) {
      values.push_back(fill("({backward})::{type} AS {old}",
                            conversion_bindings(migration_.kind, conversion, "c") +
                                Bindings{{"type", conversion.type}}));
    }
  }
  const Strings ids =
      each(migration_.twins_in(catalog_.root(check.table->table_name())),
           [](const auto& pair) { return "gen_random_uuid() AS " + quote(pair.first); });
  const sql::Tokens tokens(check.definition, sql::Dialect::postgresql);
  return !migration_.is_swapped() && is_about_form(check) &&
         catalog_.session
             .scan(statement("new_ids_pass",
                             {{"ids", join(ids, ", ")},
                              {"values", join(values, ", ")},
                              {"condition", std::string(tokens.span(1, tokens.closing(1)))}}))
             .at(0)
             .at(0)
             .boolean();
}

Strings ColumnSwap::definitions() const {
  Strings all = each(dependents_.objects, &Dependent::create);
  append(all, each(indexes_, [](auto& one) { return one.like->definition; }));
  append(all, each(checks_, [](auto& one) { return one.like->definition; }));
  return all;
}

Strings ColumnSwap::drop_indexes_and_checks() const {
  Strings statements;
  for (const NewIndex& index : indexes_) {
    const Index& old = *index.like;
    if (old.attached) {
      continue;
    }
    statements.push_back(old.constraint.empty()
                             ? "DROP INDEX " + quote(TableName{old.table->schema, old.name})
                             : alter(index.build.table, "DROP CONSTRAINT " + quote(old.name)));
  }
  for (const NewCheck& check : checks_) {
    statements.push_back(alter(check.build.table, "DROP CONSTRAINT " + quote(check.like->name)));
  }
  return statements;
}

// ALTER TYPE would make the indexes and checks again by itself. But it renames the indexes of
// partitions, and on the way back it keeps the casts that the wider type added.
Strings ColumnSwap::rewrite(const TableName& table) const {
  Strings types;
  for (const Conversion& conversion : migration_.retype().conversions) {
    if (conversion.table == table) {
      types.push_back("ALTER " + quote(conversion.column) + " TYPE " +
                      (migration_.is_swapped() ? conversion.type : twin_type(migration_.kind)));
    }
  }
  Strings statements{alter(table, join(types, ", "))};
  for (const NewIndex& index : indexes_) {
    if (catalog_.root(index.build.table) == table && !index.like->table->partitioned) {
      statements.push_back(index.build.sql(false));
    }
  }
  for (const NewCheck& check : checks_) {
    if (catalog_.root(check.build.table) == table) {
      statements.push_back(check.build.sql(check.build.valid));
    }
  }
  return in_time(catalog_, table, statements);
}

Strings ColumnSwap::exchange(Draft& draft) const {
  draft.migration.retype().swapped = !migration_.is_swapped();
  if (draft.migration.is_swapped() && migration_.kind == Target::bigint) {
    draft.migration.postgresql.former_definitions = definitions();
  }
  for (Conversion& conversion : draft.migration.retype().conversions) {
    if (!migration_.is_swapped()) {
      conversion.default_value = catalog_.column(conversion.table, conversion.column).default_value;
    }
  }
  Strings statements = drop_indexes_and_checks();
  Strings renames;
  Strings after;
  for (const Conversion& conversion : migration_.retype().conversions) {
    const Handover moves = hand_over(draft, migration_, conversion);
    append(statements, moves.before);
    append(after, moves.after);
    if (conversion.in_place) {
      continue;
    }
    after.push_back(convert_function(draft, conversion));
    const TableName& table = conversion.table;
    const std::string aside = scratch_name(migration_, table, conversion.column);
    append(renames, {rename_column(table, conversion.column, aside),
                     rename_column(table, conversion.twin, conversion.column),
                     rename_column(table, aside, conversion.twin)});
  }
  for (const Column* column : not_null_) {
    // From PostgreSQL 18 on, a partition with a key holds its own, which outlasts its table's.
    for (const Table* part : column->table->tree()) {
      statements.push_back(alter_column(part->table_name(), column->name, "DROP NOT NULL"));
    }
  }
  append(statements, renames);
  for (const TableName& table : rewritten_tables(migration_)) {
    append(statements, rewrite(table));
  }
  append(statements, set_not_null());
  append(statements, after);
  return statements;
}

Strings ColumnSwap::restore_keys(Draft& draft) const {
  Strings statements;
  for (const SavedKey& key : keys()) {
    append(statements, draft.add_unfinished(key));
  }
  return statements;
}

}  // namespace idmill::db::migrate::postgresql
