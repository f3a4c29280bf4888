#include <algorithm>
#include <ranges>

#include "db/migrate/postgresql/definition.hpp"
#include "db/migrate/postgresql/object_names.hpp"
#include "db/migrate/postgresql/replacement.hpp"
#include "db/migrate/postgresql/sql.hpp"
#include "db/migrate/postgresql/steps.hpp"
#include "db/migrate/postgresql/triggers.hpp"

namespace idmill::db::migrate::postgresql {
namespace {

std::string rename_constraint(const TableName& table, const std::string& from,
                              const std::string& to) {
  return alter(table, "RENAME CONSTRAINT " + quote(from) + " TO " + quote(to));
}

std::string alter_column(const TableName& table, const std::string& column,
                         const std::string& action) {
  return alter(table, "ALTER " + quote(column) + " " + action);
}

/// Empty before PostgreSQL 18, where NOT NULL is no constraint.
std::string not_null_name(const Catalog& catalog, const TableName& table,
                          const std::string& column) {
  const Rows& rows = catalog.facts_of("not_null_name", table, column);
  return rows.empty() ? "" : rows[0][0].text();
}

/// The user's own key, where one was made on the twin by hand, keeps its name.
bool has_twin_key(const Catalog& catalog, const KeyPair& pair) {
  const auto& keys = catalog.table(pair.twins.table).foreign_keys;
  return contains(each(keys, &schema::ForeignKey::name), pair.twins.name) ||
         std::ranges::none_of(keys, [&](const schema::ForeignKey* key) {
           return saved(*key).columns == pair.twins.columns;
         });
}

/// The default that a column's values take with them to the new type.
std::string converted_default(const State& state, const Conversion& conversion,
                              const std::string& value) {
  if (state.kind == Target::bigint) {
    return without_narrowing(value, conversion.type);
  }
  if (value.empty()) {
    return value;
  }
  // A default can hold no query, which is what reading a ULID takes.
  return conversion.spelling == "ulid" ? fresh_id(Target::v7) : "(" + value + ")::uuid";
}

/// For `copy`, which is the conversion's `column` or that column in a table below.
std::string next_default(const State& state, const Conversion& conversion, const Column& column,
                         const Column& copy) {
  const std::string& now = copy.default_value;
  if (!state.swapped) {
    return converted_default(state, conversion, now);
  }
  const bool converted = state.kind == Target::bigint
                             ? now == converted_default(state, conversion, conversion.default_value)
                             : !now.empty() && now == column.default_value;
  return converted ? conversion.default_value : now;
}

/// What numbers a column: the statements for before the columns exchange names, and for after.
struct Handover {
  Strings before;
  Strings after;
};

Handover hand_over(const Draft& draft, const State& state, const Conversion& conversion) {
  const TableName& table = conversion.table;
  const Column& column = draft.catalog.column(table, conversion.column);
  Handover moves;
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
    if (const std::string value = next_default(state, conversion, column, *copy); !value.empty()) {
      moves.after.push_back("ALTER TABLE ONLY " + copy->table->sql + " ALTER " + column.sql +
                            " SET DEFAULT " + value);
    }
    for (const Row& owned :
         draft.catalog.facts_of("owned_sequences", copy->table->table_name(), column.name)) {
      moves.after.push_back("ALTER SEQUENCE " + owned[0].text() + " OWNED BY " + copy->table->sql +
                            "." + column.sql);
    }
  }
  for (const schema::Counter& counter : draft.catalog.schema.counters) {
    if (counter.column == &column && !conversion.sequence_type.empty()) {
      const std::string bound =
          state.swapped ? " MAXVALUE " + largest_of(conversion.type) : " NO MAXVALUE";
      moves.after.push_back("ALTER SEQUENCE " + counter.sequence + " AS " +
                            (state.swapped ? conversion.sequence_type : "bigint") +
                            (conversion.sequence_capped ? bound : ""));
    }
  }
  return moves;
}

}  // namespace

void fill_views(Draft& draft) {
  while (!draft.state.unfilled_views.empty()) {
    const TableName view = draft.state.unfilled_views.front();
    std::erase(draft.state.unfilled_views, view);
    draft.add("refresh " + shown(view), Online{{"REFRESH MATERIALIZED VIEW " + quote(view)}, true},
              statement("view_is_filled", {{"view", literal(view)}}));
    draft.store_state();
  }
}

void Replacement::plan_check(Draft& draft) const {
  draft.add("check that all that depends on the old columns can be made again",
            Proof{Code::dependent_objects,
                  "these depend on the old columns, and cannot be made again on the new; drop or "
                  "change them",
                  obstacles_});
}

void Replacement::prepare(Draft& draft) const {
  for (const NewIndex& index : indexes_) {
    if (!index.like->table->partitioned) {
      draft.build(index.build);
    }
  }
  std::vector<CheckBuild> checks;
  std::ranges::transform(checks_, std::back_inserter(checks), &NewCheck::build);
  for (const Column* column : not_null_) {
    const TableName table = column->table->table_name();
    const Words twins = state_.replaced_in(catalog_.root(table));
    checks.push_back(draft.not_null_proof(table, twins.at(column->name)));
  }
  // A value with no twin, such as an orphan, could arrive after the verification and be lost.
  for (const auto& [table, column] : replaced_columns(state_)) {
    if (catalog_.column(table, column).nullable) {
      const std::string definition = "CHECK (" + quote(column) + " IS NULL OR " +
                                     quote(state_.replaced_in(table).at(column)) + " IS NOT NULL)";
      checks.push_back({table, scratch_name(state_, table, definition), definition});
    }
  }
  draft.build(checks);
}

/// Anything made on an old column while the step prepares would vanish with it.
std::string Replacement::fingerprint() const {
  Strings tables;
  Strings columns;
  for (const auto& [table, column] : replaced_columns(state_)) {
    for (const Table* part : catalog_.table(table).tree()) {
      tables.push_back(part->sql);
      columns.push_back(column);
    }
  }
  return statement("columns_fingerprint", {{"tables", literals(tables)},
                                           {"columns", literals(columns)},
                                           {"scratch", literal(scratch_prefix(state_))}});
}

Locks Replacement::locks() const {
  Locks locks{state_.tables()};
  for (const SavedKey& key : keys_) {
    add_once(locks.tables, catalog_.root(key.table));
    add_once(locks.tables, catalog_.root(key.parent));
  }
  // LOCK TABLE takes no materialized view, and on a view it locks every table below.
  for (const Dependent& view : std::views::reverse(dependents_.objects)) {
    if (is_view(view)) {
      locks.on_views.push_back(alter(relation_of(view), "OWNER TO " + quote(view.owner)));
    }
  }
  return locks;
}

Strings Replacement::drop_integers() const {
  Strings statements;
  for (const auto& [table, column] : replaced_columns(state_)) {
    statements.push_back(alter(table, "DROP COLUMN " + quote(column)));
  }
  for (const Parent& parent : state_.parents) {
    if (parent.key_moved) {
      statements.push_back(
          rename_constraint(parent.table, uuid_key_name(parent), parent.key_constraint));
    }
    const std::string name = not_null_name(catalog_, parent.table, parent.id);
    if (state_.keep_names && parent.key_moved && !name.empty()) {
      statements.push_back(
          rename_constraint(parent.table, name, not_null_name(catalog_, parent.table, parent.key)));
    }
  }
  for (const KeyPair& pair : key_pairs(catalog_, state_)) {
    if (has_twin_key(catalog_, pair)) {
      statements.push_back(
          rename_constraint(pair.twins.table, pair.twins.name, pair.integers.name));
      append(statements,
             catalog_.session.read_list("key_copy_renames", {quote(pair.twins.table),
                                                             pair.twins.name, pair.integers.name}));
    }
  }
  append(statements, state_.keep_names ? rename_twins(true) : Strings());
  append(statements, set_not_null());
  return statements;
}

Strings Replacement::exchange_columns(const Draft& draft) const {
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
  Strings renames;
  Strings after;
  for (const Conversion& conversion : state_.conversions) {
    const Handover moves = hand_over(draft, state_, conversion);
    append(statements, moves.before);
    append(after, moves.after);
    after.push_back(convert_function(draft, conversion));
    const TableName& table = conversion.table;
    const std::string aside = scratch_name(state_, table, conversion.column);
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
  append(statements, set_not_null());
  append(statements, after);
  return statements;
}

Strings Replacement::rename_twins(bool to_old_names) const {
  Strings statements;
  for (const TableName& table : state_.tables()) {
    for (const auto& [column, twin] : state_.replaced_in(table)) {
      statements.push_back(to_old_names ? rename_column(table, twin, column)
                                        : rename_column(table, column, twin));
    }
  }
  return statements;
}

Strings Replacement::set_not_null() const {
  return each(not_null_, [&](const Column* column) {
    const TableName table = column->table->table_name();
    const Words twins = state_.replaced_in(catalog_.root(table));
    if (const std::string name = not_null_name(catalog_, table, column->name);
        state_.keep_names && !name.empty()) {
      return alter(table, "ADD CONSTRAINT " + quote(name) + " NOT NULL " + column->sql);
    }
    return alter_column(table, state_.keep_names ? column->name : twins.at(column->name),
                        "SET NOT NULL");
  });
}

Strings Replacement::install(const NewIndex& index) const {
  const Index& like = *index.like;
  const TableName& table = index.build.table;
  const std::string constraint = "ADD CONSTRAINT " + quote(like.name) + " ";
  Strings statements;
  if (like.table->partitioned) {
    // It adopts the matching indexes of the partitions.
    const Words twins = state_.keep_names ? Words() : state_.replaced_in(catalog_.root(table));
    const auto renamed = [&](const std::string& definition) {
      return on_twins(definition, twins, state_.kind).value_or(definition);
    };
    statements = {
        "SET LOCAL default_tablespace = " + literal(like.tablespace),
        like.constraint.empty()
            ? std::string(like.unique ? "CREATE UNIQUE INDEX " : "CREATE INDEX ") +
                  quote(like.name) + " ON " + quote(table) + " " +
                  renamed(index_shape(as_it_was(like.definition, state_.former_definitions)))
            : alter(table, constraint + renamed(like.constraint)),
        "SET LOCAL default_tablespace = ''"};
  } else if (like.constraint.empty()) {
    statements = {"ALTER INDEX " + quote(TableName{table.schema, index.build.name}) +
                  " RENAME TO " + quote(like.name)};
  } else {
    statements = {alter(table, constraint + (like.primary ? "PRIMARY KEY" : "UNIQUE") +
                                   " USING INDEX " + quote(index.build.name) + " " +
                                   timing_clause(like.timing))};
  }
  append(statements, index_properties(like, like.name));
  return statements;
}

Strings Replacement::install() const {
  Strings statements;
  for (const NewIndex& index : indexes_) {
    append(statements, install(index));
  }
  for (const auto& [like, build] : checks_) {
    statements.push_back(rename_constraint(build.table, build.name, like->name));
    append(statements, constraint_comment(build.table, like->name, like->comment));
  }
  // Definitions name the old columns. Once made, they follow a renamed one.
  const bool borrows_names = !state_.keep_names && !dependents_.objects.empty();
  append(statements, borrows_names ? rename_twins(true) : Strings());
  append(statements, dependents_.creations());
  append(statements, borrows_names ? rename_twins(false) : Strings());
  if (state_.keep_names) {
    for (const auto& [function, use] : function_uses(catalog_, state_)) {
      append(statements, use.recompile.empty() ? Strings() : Strings{use.recompile});
    }
  }
  return statements;
}

void Replacement::plan(Draft& draft, Stage stage, const Strings& first) const {
  State& state = draft.state;
  prepare(draft);
  state.stage = stage;
  state.swapped = state.converts() && !state.swapped;
  if (state.swapped && state.kind == Target::bigint) {
    state.former_definitions = each(dependents_.objects, &Dependent::create);
    append(state.former_definitions,
           each(indexes_, [](auto& one) { return one.like->definition; }));
    append(state.former_definitions, each(checks_, [](auto& one) { return one.like->definition; }));
  }

  Strings statements = first;
  append(statements, dependents_.drops());
  for (const SavedKey& key : keys_) {
    append(statements, draft.drop_key(key));
  }
  append(statements, extras_);
  append(statements, state.converts() ? exchange_columns(draft) : drop_integers());
  append(statements, install());
  for (const SavedKey& key : state.converts() ? keys_ : std::vector<SavedKey>()) {
    append(statements, draft.add_unfinished(key));
  }
  for (const TableName& table : state.tables()) {
    append(statements, draft.drop_scratch(table));
  }
  for (const Dependent& object : dependents_.objects) {
    if (!object.refresh.empty() && !is_large()) {
      statements.push_back(object.refresh);
    } else if (!object.refresh.empty()) {
      add_once(state.unfilled_views, relation_of(object));
    }
  }
  draft.commit("put the twins in the place of their columns", locks(), statements).premise =
      premise_;
}

}  // namespace idmill::db::migrate::postgresql
