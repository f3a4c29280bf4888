// What a replacement must rebuild. replacement_actions.cpp has how.

#include "db/migrate/postgresql/replacement.hpp"

#include <algorithm>
#include <tuple>

#include "db/migrate/postgresql/definition.hpp"
#include "db/migrate/postgresql/object_names.hpp"
#include "db/migrate/postgresql/sql.hpp"
#include "db/migrate/postgresql/steps.hpp"

namespace idmill::db::migrate::postgresql {
namespace {

/// Up to this many rows, a materialized view is filled under the locks, so nobody finds it empty.
constexpr double most_rows_under_lock = 50'000;

bool uses_any(const std::vector<const Column*>& uses, const Words& twins) {
  return std::ranges::any_of(uses, [&](const Column* one) { return twins.contains(one->name); });
}

bool uses_only(const std::vector<const Column*>& uses, const Words& twins) {
  return std::ranges::all_of(uses, [&](const Column* one) { return twins.contains(one->name); });
}

/// A key between a bigint and an integer works, so one end is enough. Not so for text and a uuid.
std::vector<SavedKey> converted_keys(const Catalog& catalog, const State& state) {
  std::vector<SavedKey> keys = catalog.keys(state);
  std::erase_if(keys, [&](const SavedKey& key) {
    const Words own = state.twins_in(catalog.root(key.table));
    const Words targets = state.twins_in(catalog.root(key.parent));
    bool touched = false;
    bool uneven = false;
    for (std::size_t i = 0; i < key.columns.size(); ++i) {
      touched = touched || own.contains(key.columns[i]) || targets.contains(key.parent_columns[i]);
      uneven = uneven || own.contains(key.columns[i]) != targets.contains(key.parent_columns[i]);
    }
    return !touched || (uneven && state.kind == Target::uuid);
  });
  return keys;
}

/// A definition as it should be made on the twins, but for their names.
std::string next_definition(const State& state, const std::string& definition, const Words& twins) {
  if (state.kind == Target::uuid) {
    return without_text_casts(definition, twins);
  }
  return state.swapped ? as_it_was(definition, state.former_definitions) : definition;
}

/// In a view the names alone tell the columns, so the server has the last word.
void adapt(const Catalog& catalog, const State& state, Dependents& dependents) {
  Words twins;
  for (const Conversion& conversion : state.conversions) {
    twins[conversion.column] = conversion.twin;
  }
  Dependents adapted = dependents;
  for (Dependent& object : adapted.objects) {
    object.create = next_definition(state, object.create, twins);
    object.query = next_definition(state, object.query, twins);
  }
  const auto objections = try_on_next_types(catalog, state, adapted);
  for (std::size_t i = 0; i < adapted.objects.size(); ++i) {
    const auto objection = objections.find(adapted.objects[i].title);
    if (objection == objections.end() || !is_type_error(objection->second)) {
      dependents.objects[i] = adapted.objects[i];
    }
  }
}

const Parent* parent_of(const State& state, const Table& table) {
  const auto found = std::ranges::find(state.parents, table.table_name(), &Parent::table);
  return found == state.parents.end() ? nullptr : &*found;
}

}  // namespace

std::optional<IndexBuild> copy_on_twins(const Catalog& catalog, const State& state,
                                        const Index& index) {
  const TableName table = index.table->table_name();
  const Words twins = state.replaced_in(catalog.root(table));
  const auto shape =
      on_twins(index_shape(next_definition(state, index.definition, twins)), twins, state.kind);
  if (!shape) {
    return std::nullopt;
  }
  return IndexBuild{.table = table,
                    .name = scratch_name(state, table, index.name + *shape + index.constraint),
                    .shape = *shape,
                    .unique = index.unique,
                    .tablespace = index.tablespace};
}

Replacement::Replacement(const Catalog& catalog, const State& state)
    : catalog_(catalog), state_(state), premise_(catalog.session.premise(fingerprint())) {
  if (state.converts()) {
    keys_ = converted_keys(catalog, state);
  }
  for (const KeyPair& pair : key_pairs(catalog, state)) {
    keys_.push_back(pair.integers);
  }
  dependents_ = dependents_of(catalog, state, replaced_columns(state), keys_);
  if (state.converts()) {
    adapt(catalog, state, dependents_);
  }
  obstacles_ = obstacles_to_rebuilding(catalog, state, dependents_);
  for (const TableName& name : state.tables()) {
    for (const Table* table : catalog.table(name).tree()) {
      add_table(*table, state.replaced_in(name));
    }
  }
  // A partitioned index adopts its partitions' indexes, so it follows them. Constraints choose
  // first.
  std::ranges::sort(indexes_, {}, [](const NewIndex& index) {
    return std::tuple(index.like->table->partitioned, index.like->constraint.empty(),
                      index.build.table, index.like->name);
  });
  for (const Parent& parent : state.parents) {
    for (const Link& link : parent.links) {
      for (const TableName& table : catalog.trigger_holders(link.table)) {
        reuse_twin_index(table, link);
      }
    }
    const TableName map = map_table(parent);
    if (!parent.map_made && catalog.session.read_value("table_exists", {quote(map)}).boolean()) {
      obstacles_.push_back(shown(map) + " exists, and the map needs that name");
    }
  }
  for (const Dependent& object : dependents_.objects) {
    if (!object.refresh.empty() && is_large()) {
      warnings_.push_back(object.title + " cannot be read from then until it has been refreshed");
    }
  }
}

bool Replacement::is_large() const {
  double rows = 0;
  for (const TableName& table : state_.tables()) {
    rows += catalog_.estimated_rows(table);
  }
  return rows > most_rows_under_lock;
}

void Replacement::add_table(const Table& table, const Words& twins) {
  for (const Index& index : table.indexes) {
    if (uses_any(index.uses, twins) && !index.exclusion &&
        !index.name.starts_with(scratch_prefix(state_))) {
      add_index(index, twins);
    }
  }
  for (const schema::Check& check : table.checks) {
    if (uses_any(check.uses, twins) && !check.inherited &&
        !check.name.starts_with(scratch_prefix(state_))) {
      add_check(check, twins);
    }
  }
  const Parent* parent = parent_of(state_, table);
  for (const auto& [name, twin] : twins) {
    const Column& column = catalog_.column(table.table_name(), name);
    const bool from_above = column.inherited && !table.above.at(0)->find(name)->nullable;
    if (!column.nullable && !from_above && !(parent && parent->key_moved && parent->key == name)) {
      not_null_.push_back(&column);
    }
    if (const Column* target = table.find(twin); !target || target->comment.empty()) {
      append(extras_, comment_on("COLUMN " + table.sql + "." + quote(twin), column.comment));
    }
    append(extras_, catalog_.grants_like(table.table_name(), name, twin));
    for (const Row& row : catalog_.facts_of("column_tuning", table.table_name(), name)) {
      extras_.push_back(alter(table.table_name(), "ALTER " + quote(twin) + " " + row[0].text()));
    }
    if (!state_.converts() || column.identity != schema::Identity::none) {
      for (const Row& row : catalog_.facts_of("sequence_users", table.table_name(), name)) {
        obstacles_.push_back(row[0].text());
      }
    }
  }
}

/// What concerns the text of an id alone stays with the text, which `rollback` may bring back.
void Replacement::cannot_rebuild(const std::string& what, const std::string& definition,
                                 bool may_stay) {
  if (may_stay && state_.kind == Target::uuid) {
    warnings_.push_back(what + " makes sense only for text, and will go with it: " + definition);
  } else {
    obstacles_.push_back(what + " uses a key in a way that a UUID has no match for: " + definition);
  }
}

void Replacement::add_index(const Index& index, const Words& twins) {
  const Parent* parent = parent_of(state_, *index.table);
  const bool is_key = parent != nullptr && (index.primary || index.name == parent->key_constraint);
  const std::string what = "index " + shown(index.name) + " on " + shown(index.table->table_name());
  if (is_key && std::ranges::any_of(index.uses, [&](const Column* column) {
        return column->name != parent->key && twins.contains(column->name);
      })) {
    obstacles_.push_back(what + " is the key, and includes a link");
  }
  // A partitioned index within another comes back by itself.
  if ((is_key && parent->key_moved) || (index.table->partitioned && index.attached)) {
    return;
  }
  auto build = copy_on_twins(catalog_, state_, index);
  if (!build) {
    cannot_rebuild(what, index_shape(index.definition),
                   !index.unique && uses_only(index.uses, twins));
    return;
  }
  if (!index.valid) {
    obstacles_.push_back(what + " is invalid");
    return;
  }
  if (index.timing != Timing::immediate && !index.attached) {
    warnings_.push_back("the copy of the deferrable constraint " + shown(index.name) +
                        " is checked at once, from when it is built until the step ends");
  }
  if (is_key) {
    // The twins' foreign keys depend on this one.
    build->name = uuid_index_name(parent->table, parent->id);
  }
  indexes_.push_back({&index, *build});
}

void Replacement::add_check(const schema::Check& check, const Words& twins) {
  const TableName table = check.table->table_name();
  if (const auto definition =
          on_twins(next_definition(state_, check.definition, twins), twins, state_.kind)) {
    const std::string name = scratch_name(state_, table, check.name + *definition);
    checks_.push_back({&check, {table, name, *definition, check.valid}});
  } else if (is_sign_check(check.definition) && !state_.converts()) {
    warnings_.push_back("constraint " + shown(check.name) + " on " + shown(table) +
                        " only forbids a negative integer, and will go with it");
  } else {
    cannot_rebuild("constraint " + shown(check.name) + " on " + shown(table), check.definition,
                   uses_only(check.uses, twins));
  }
}

/// The backfill's index becomes one that is just like it, or makes way for one that serves as well.
void Replacement::reuse_twin_index(const TableName& table, const Link& link) {
  const IndexBuild own = twin_index(table, link);
  const std::string start = own.shape.substr(0, own.shape.size() - 1);
  // Kept names promise the schema as it was, with no index more.
  bool served = state_.keep_names && !link.keeps_integer;
  for (auto& [like, build] : indexes_) {
    if (build.table != table) {
      continue;
    }
    if (build.shape == own.shape && !build.unique && !like->table->partitioned &&
        build.tablespace.empty()) {
      build.name = own.name;
      return;
    }
    served = served || (build.shape.starts_with(start) && !like->partial);
  }
  if (served) {
    add_once(extras_, "DROP INDEX IF EXISTS " + quote(TableName{table.schema, own.name}));
  }
}

}  // namespace idmill::db::migrate::postgresql
