#include "db/migrate/mysql/copy/foreign_keys.hpp"

#include <algorithm>
#include <functional>

#include "db/migrate/mysql/definition.hpp"
#include "db/migrate/mysql/sql.hpp"

namespace idmill::db::migrate::mysql::copying {
namespace {

using schema::ForeignKey;

bool changes_children(schema::Action action) {
  return action == schema::Action::cascade || action == schema::Action::set_null;
}

/// One ALTER TABLE of a table's foreign keys.
class KeyChange {
 public:
  KeyChange(Draft& draft, const Site& site, const TableName& table)
      : draft_(draft), site_(site), table_(table), locked_{table} {}

  bool has(const std::string& name) const { return draft_.has({table_, Sort::key, name}); }

  void add(const ForeignKey& model, const std::string& name, const TableName& parent,
           const std::string& actions) {
    clauses_.push_back("ADD CONSTRAINT " + quote(name) + " FOREIGN KEY (" +
                       join(each(model.columns, &Column::sql), ", ") + ") REFERENCES " +
                       quote(parent) + " (" + join(each(model.parent_columns, &Column::sql), ", ") +
                       ")" + actions);
    draft_.objects.insert({table_, Sort::key, name});
    // MySQL refuses a key to a table that is not locked.
    if (!draft_.session.is_mariadb()) {
      locked_.push_back(parent);
    }
  }

  /// Adds the model's exact copy, unless it is there.
  void add_copy(const ForeignKey& model, const TableName& parent) {
    if (const std::string name = part_name("key", model.name); !has(name)) {
      notes_.push_back(site_.note("key", name, model.name));
      add(model, name, parent, actions_of(model));
    }
  }

  /// For a model that cascades only updates. The table's own key restricts a DELETE, and a shadow
  /// that has fallen behind must not.
  void add_lenient(const ForeignKey& model, const std::string& name, const TableName& parent) {
    add(model, part_name("early", name), parent,
        model.on_update == schema::Action::cascade ? " ON DELETE CASCADE ON UPDATE CASCADE"
                                                   : " ON DELETE CASCADE ON UPDATE SET NULL");
  }

  void drop(const std::string& name) {
    if (draft_.objects.erase({table_, Sort::key, name}) > 0) {
      clauses_.push_back("DROP FOREIGN KEY " + quote(name));
    }
  }

  /// False if there is nothing to do.
  bool plan(const std::string& purpose) {
    if (clauses_.empty()) {
      return false;
    }
    if (!notes_.empty()) {
      add_statements(draft_, "record the names of those keys", notes_);
    }
    // InnoDB waits for the writers of the children, and would not see a deadlock with LOCK TABLES.
    for (const ForeignKey& key : draft_.catalog.schema.foreign_keys) {
      if (key.parent == table_) {
        locked_.push_back(key.table->table_name());
      }
    }
    site_.locked(
        draft_, purpose, locked_,
        {"SET SESSION foreign_key_checks = 0",
         "ALTER TABLE " + quote(table_) + " " + join(clauses_, ", ") +
             (draft_.session.is_mariadb() ? ", ALGORITHM=INSTANT" : ", ALGORITHM=INPLACE")});
    return true;
  }

 private:
  Draft& draft_;
  const Site& site_;
  TableName table_;
  TableNames locked_;
  Strings clauses_;
  Strings notes_;
};

TableName parent_among(const TableNames& copied, const ForeignKey& key) {
  return contains(copied, key.parent) ? shadow_of(key.parent) : key.parent;
}

void drop_keys_if(Draft& draft, const Site& site, const Table& table, const std::string& purpose,
                  const std::function<bool(const ForeignKey&)>& goes) {
  KeyChange change(draft, site, table.table_name());
  for (const ForeignKey* key : table.foreign_keys) {
    if (goes(*key)) {
      change.drop(key->name);
    }
  }
  change.plan(purpose);
}

TableNames shadows_in(const Site& site) {
  TableNames shadows = site.tables();
  std::ranges::transform(shadows, shadows.begin(), shadow_of);
  return shadows;
}

void add_second_keys(Draft& draft, const Site& site, const Table& child, const TableNames& copied) {
  const TableName name = child.table_name();
  KeyChange change(draft, site, name);
  bool refers = false;
  for (const ForeignKey* key : child.foreign_keys) {
    if (contains(copied, key->parent)) {
      change.add_copy(*key, shadow_of(key->parent));
      refers = true;
    }
  }
  if (const Strings pins = pin_indexes(child); refers && !pins.empty()) {
    draft.add("keep the names of the indexes of " + shown(name),
              Change{.locks = {{name}},
                     .statements = {alter(name, pins, Effort::catalog)},
                     .transactional = false});
  }
  change.plan("make " + shown(name) + " refer to the copies too");
}

}  // namespace

bool acts(const ForeignKey& key) {
  return changes_children(key.on_delete) || changes_children(key.on_update);
}

Shapes parents_first(const Catalog& catalog, Shapes shapes) {
  Shapes ordered;
  while (!shapes.empty()) {
    const TableNames pending = tables_of(shapes);
    const auto awaited_parents = [&](const Shape& shape) {
      return std::ranges::count_if(catalog.table(shape.table).foreign_keys, [&](const auto* key) {
        return acts(*key) && key->parent != shape.table && contains(pending, key->parent);
      });
    };
    const auto next = std::ranges::min_element(shapes, {}, awaited_parents);
    ordered.push_back(*next);
    shapes.erase(next);
  }
  return ordered;
}

Strings pin_indexes(const Table& table) {
  Strings clauses;
  for (const Index& index : table.indexes) {
    const auto serves = [&](const ForeignKey* key) { return key->columns == index.columns; };
    if (!index.unique && std::ranges::any_of(table.foreign_keys, serves)) {
      clauses.push_back("RENAME INDEX " + quote(index.name) + " TO " + quote(index.name));
    }
  }
  return clauses;
}

bool add_acting_keys(Draft& draft, const Site& site, const TableName& table,
                     const TableNames& copied, const TableNames& unfilled) {
  KeyChange change(draft, site, shadow_of(table));
  for (const ForeignKey* key : draft.catalog.table(table).foreign_keys) {
    if (!acts(*key) || contains(unfilled, key->parent) ||
        change.has(part_name("early", key->name)) || change.has(part_name("key", key->name))) {
      continue;
    }
    if (changes_children(key->on_delete)) {
      change.add_copy(*key, parent_among(copied, *key));
    } else {
      change.add_lenient(*key, key->name, parent_among(copied, *key));
    }
  }
  return change.plan("let cascades reach the copy of " + shown(table));
}

void add_all_keys(Draft& draft, const Site& site, const TableNames& copied) {
  for (const TableName& table : copied) {
    KeyChange change(draft, site, shadow_of(table));
    for (const ForeignKey* key : draft.catalog.table(table).foreign_keys) {
      change.drop(part_name("early", key->name));
      change.add_copy(*key, parent_among(copied, *key));
    }
    change.plan("give the copy of " + shown(table) + " its foreign keys");
  }
  for (const auto& [name, table] : draft.catalog.schema.tables) {
    if (!contains(copied, name)) {
      add_second_keys(draft, site, table, copied);
    }
  }
}

void relax_keys(Draft& draft, const Site& site) {
  const Bindings names = site.notes_on("key");
  for (const TableName& name : shadows_in(site)) {
    const Table* shadow = draft.catalog.copies.find(name);
    if (!shadow) {
      continue;
    }
    KeyChange change(draft, site, name);
    for (const ForeignKey* key : shadow->foreign_keys) {
      if (names.contains(key->name) && !changes_children(key->on_delete)) {
        change.drop(key->name);
        if (acts(*key) && key->in_sight()) {
          change.add_lenient(*key, names.at(key->name), key->parent);
        }
      }
    }
    change.plan("keep " + shown(name) + " from restricting its parents");
  }
}

bool are_children_shared(const Catalog& catalog, const TableNames& copied, const TableName& from,
                         const TableName& to) {
  Strings wanted;
  Strings found;
  for (const ForeignKey& key : catalog.schema.foreign_keys) {
    if (contains(copied, key.table->table_name())) {
      continue;
    }
    if (key.parent == from) {
      wanted.push_back(part_name("key", key.name));
    } else if (key.parent == to) {
      found.push_back(key.name);
    }
  }
  return std::ranges::is_permutation(wanted, found);
}

void drop_keys_to_shadows(Draft& draft, const Site& site) {
  const TableNames shadows = shadows_in(site);
  for (const auto& [name, table] : draft.catalog.schema.tables) {
    drop_keys_if(draft, site, table, "drop the second foreign keys of " + shown(name),
                 [&](const ForeignKey& key) { return contains(shadows, key.parent); });
  }
}

void drop_keys_of_shadows(Draft& draft, const Site& site) {
  const TableNames shadows = shadows_in(site);
  // Without the cascades among them the shadows fall behind, and must by then restrict no parent.
  for (const bool outward : {true, false}) {
    for (const TableName& name : shadows) {
      if (const Table* table = draft.catalog.copies.find(name)) {
        drop_keys_if(
            draft, site, *table, "drop foreign keys of " + shown(name),
            [&](const ForeignKey& key) { return contains(shadows, key.parent) != outward; });
      }
    }
  }
}

void restore_key_names(Draft& draft, const Site& site) {
  const Bindings names = site.notes_on("key");
  for (const auto& [name, table] : draft.catalog.schema.tables) {
    KeyChange change(draft, site, name);
    for (const ForeignKey* key : table.foreign_keys) {
      if (names.contains(key->name) && change.has(key->name)) {
        change.drop(key->name);
        change.add(*key, names.at(key->name), key->parent, actions_of(*key));
      }
    }
    change.plan("give the foreign keys of " + shown(name) + " their old names");
  }
}

}  // namespace idmill::db::migrate::mysql::copying
