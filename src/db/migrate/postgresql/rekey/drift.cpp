#include <algorithm>

#include "db/migrate/postgresql/object_names.hpp"
#include "db/migrate/postgresql/rekey/drift.hpp"
#include "db/migrate/postgresql/rekey/link_triggers.hpp"
#include "db/migrate/postgresql/rekey/mover.hpp"
#include "db/migrate/postgresql/rekey/published_views.hpp"
#include "db/migrate/postgresql/sql.hpp"
#include "db/migrate/survey/columns.hpp"

namespace idmill::db::migrate::postgresql {
namespace {

const schema::ForeignKey* key_named(const Catalog& catalog, const SavedKey& key) {
  const auto& keys = catalog.table(key.table).foreign_keys;
  const auto found = std::ranges::find(keys, key.name, &schema::ForeignKey::name);
  return found == keys.end() ? nullptr : *found;
}

/// `contract` keeps only the twins' keys, so a change made to an integer's alone would be lost.
Strings missing_twin_keys(const Catalog& catalog, const Migration& migration) {
  Strings faults;
  for (const KeyPair& pair : key_pairs(catalog, migration)) {
    const schema::ForeignKey* model = key_named(catalog, pair.integers);
    const auto matches = [&](const schema::ForeignKey* key) {
      const SavedKey found = saved(*key);
      return found.columns == pair.twins.columns && found.parent == pair.twins.parent &&
             found.parent_columns == pair.twins.parent_columns && key->timing == model->timing &&
             key->on_update == model->on_update && key->on_delete == model->on_delete;
    };
    if (model && std::ranges::none_of(model->table->foreign_keys, matches)) {
      faults.push_back(shown(pair.twins.table, pair.twins.columns.back()) +
                       " has no foreign key like " + shown(pair.integers.name) + ": make " +
                       shown(pair.twins.name) + " " + pair.twins.definition);
    }
  }
  return faults;
}

/// A twin's key would go on checking, and cascading, after its integer's was dropped.
Strings outdated_twin_keys(const Catalog& catalog, const Migration& migration, const Link& link) {
  const Column* twin = catalog.schema.find(link.table, link.twin);
  const Column& integer = catalog.column(link.table, link.column);
  Strings faults;
  for (const schema::ForeignKey* key :
       twin&& link.timing != Timing::never ? twin->foreign_keys : decltype(twin->foreign_keys)()) {
    const bool has_model = std::ranges::any_of(catalog.keys(migration), [&](const SavedKey& other) {
      return other.table == link.table && other.parent == key->parent &&
             contains(other.columns, integer.name);
    });
    if (contains(key->columns, twin) && !has_model) {
      faults.push_back(shown(link.table, link.column) + " no longer has a foreign key to " +
                       shown(key->parent) + ", and its twin has: drop " + shown(key->name) +
                       " too, or add the integer's again");
    }
  }
  return faults;
}

bool has_become_deferrable(const Catalog& catalog, const Link& link) {
  const Column& column = catalog.column(link.table, link.column);
  return link.timing == Timing::immediate &&
         std::ranges::any_of(column.foreign_keys, [&](const schema::ForeignKey* key) {
           return contains(key->columns, &column) && key->timing != Timing::immediate;
         });
}

}  // namespace

Strings unmatched_changes(const Catalog& catalog, const Migration& migration) {
  Strings faults =
      migration.stage >= Stage::switched ? missing_twin_keys(catalog, migration) : Strings();
  for (const Parent& parent : migration.rekey().parents) {
    for (const Link& link : parent.links) {
      const Column& column = catalog.column(link.table, link.column);
      if (const std::string reason = why_no_link(column, !link.type_column.empty());
          !reason.empty()) {
        add_once(faults, shown(link.table, link.column) + " now " + reason + ": undo that change");
      }
      append(faults, outdated_twin_keys(catalog, migration, link));
    }
  }
  return faults;
}

Link as_it_is_now(const Catalog& catalog, Link link) {
  const Column& column = catalog.column(link.table, link.column);
  link.not_null = !column.nullable;
  link.default_value = carried_default(column, !link.type_column.empty());
  return link;
}

TableNames outdated_copies(const Catalog& catalog, const Migration& migration) {
  TableNames outdated;
  for (const TableName& name : migration.tables()) {
    const Twins twins = migration.replaced_in(name);
    const Strings twin_names = each(twins, &Twins::value_type::second);
    const std::list<Index>& indexes = catalog.table(name).indexes;
    for (const Index& copy : indexes) {
      const auto is_its_model = [&](const Index& index) {
        return uses_any(index.uses, twins) &&
               copy_on_twins(catalog, migration, index, index.definition).name == copy.name;
      };
      if (copy.name.starts_with(scratch_prefix(migration)) &&
          std::ranges::any_of(
              copy.uses, [&](const Column* used) { return contains(twin_names, used->name); }) &&
          std::ranges::none_of(indexes, is_its_model)) {
        outdated.push_back({name.schema, copy.name});
      }
    }
  }
  return outdated;
}

Strings RekeyMover::damage() {
  if (draft_.migration.past_return()) {
    return {};
  }
  Strings faults = PostgresqlMover::damage();
  append(faults, proof().faults);
  for (const Parent& parent : draft_.migration.rekey().parents) {
    const std::string& key = parent.key_moved ? parent.id : parent.key;
    if (each(draft_.catalog.table(parent.table).primary_key(), &Column::name) != Strings{key}) {
      faults.push_back(shown(parent.table, key) + " is no longer the primary key");
    }
  }
  return faults;
}

Strings RekeyMover::drift() {
  const Catalog& catalog = draft_.catalog;
  const Migration& migration = draft_.migration;
  Strings drift = altered_views(draft_);
  if (migration.past_return()) {
    append(drift, outdated_views(draft_));
  }
  if (migration.past_return() || migration.lacks_twins()) {
    return drift;
  }
  append(drift, PostgresqlMover::drift());
  append(drift, unmatched_changes(catalog, migration));
  for (const Parent& parent : migration.rekey().parents) {
    for (const Link& link : parent.links) {
      if (has_become_deferrable(catalog, link)) {
        drift.push_back("a foreign key of " + shown(link.table, link.column) +
                        " has become deferrable: a child that comes before its parent lacks its "
                        "twin until `backfill`");
      }
      if (as_it_is_now(catalog, link) != link) {
        drift.push_back(shown(link.table, link.column) +
                        " has another default or nullability: run `verify`");
      }
    }
  }
  for (const TableName& index : outdated_copies(catalog, migration)) {
    drift.push_back(shown(index) +
                    " copies an index that has been dropped or changed: run `verify`");
  }
  if (migration.rekey().uuid_writes) {
    for (const auto& [table, statements] : missing_link_triggers(catalog, migration)) {
      drift.push_back("the triggers of " + shown(table) +
                      " do not yet see a write of a twin as one of its link: run `verify`");
    }
  }
  append(drift, outdated_views(draft_));
  return drift;
}

}  // namespace idmill::db::migrate::postgresql
