#include <algorithm>
#include <utility>

#include "db/migrate/postgresql/filling.hpp"
#include "db/migrate/postgresql/late_columns.hpp"
#include "db/migrate/postgresql/object_names.hpp"
#include "db/migrate/postgresql/rekey/link_triggers.hpp"
#include "db/migrate/postgresql/rekey/mover.hpp"
#include "db/migrate/postgresql/rekey/old_writes.hpp"
#include "db/migrate/postgresql/rekey/triggers.hpp"
#include "db/migrate/postgresql/sql.hpp"

namespace idmill::db::migrate::postgresql {
namespace {

void drop_twin_keys(Draft& draft, const std::vector<SavedKey>& keys) {
  Migration& migration = draft.migration;
  for (Parent& parent : migration.rekey().parents) {
    Parent frozen = parent;
    for (Link& link : frozen.links) {
      link.enforced = false;
    }
    if (std::ranges::any_of(parent.links, &Link::enforced)) {
      draft.change("keep " + shown(parent.table, parent.id) + " from changing", {},
                   {mint_function(draft, frozen)});
    }
  }
  for (const SavedKey& key : keys) {
    std::erase_if(migration.postgresql.unfinished_keys, [&](const SavedKey& other) {
      return other.table == key.table && other.name == key.name;
    });
    Locks locks{{key.parent}};
    add_once(locks.tables, key.table);
    draft.commit("drop foreign key " + shown(key.name), locks, draft.drop_key(key));
  }
  for (Parent& parent : migration.rekey().parents) {
    for (Link& link : parent.links) {
      link.enforced = false;
    }
  }
}

/// The parent's triggers that use other tables must go before those tables change.
void undo_parent_extras(Draft& draft, Parent& parent) {
  Strings statements = drop_functions(bindings_of(parent), {"relink", "remember"});
  if (parent.map_made) {
    statements.push_back("DROP TABLE IF EXISTS " + quote(map_table(parent)));
  }
  parent.map_made = false;
  draft.commit("stop watching the keys of " + shown(parent.table), {{parent.table}}, statements);
}

void undo_parent(Draft& draft, Parent& parent) {
  const TableName index{parent.table.schema, uuid_index_name(parent.table, parent.id)};
  Strings statements = drop_functions(bindings_of(parent), {"mint"});
  append(statements,
         {"DROP TABLE IF EXISTS " + quote(order_table(parent)),
          parent.adopted ? "DROP INDEX IF EXISTS " + quote(index)
                         : alter(parent.table, "DROP COLUMN IF EXISTS " + quote(parent.id))});
  parent.expanded = false;
  draft.commit("undo " + shown(parent.table, parent.id), {{parent.table}}, statements);
}

/// A twin that an earlier migration left stays, but the UUIDs that this one put in it go.
void clear_inherited_twins(Draft& draft) {
  for (const Parent& parent : draft.migration.rekey().parents) {
    for (const Link& link : parent.links) {
      if (link.inherits_twin) {
        const std::string filled =
            fill("{is_ours} AND c.{twin} IS NOT NULL", bindings_of(parent, link));
        Filling filling(draft);
        filling.fill_table(link.table, {{link.twin}, {"NULL"}, {filled}, {filled}, true});
        filling.finish();
      }
    }
  }
}

}  // namespace

std::vector<SavedKey> twin_keys(const Catalog& catalog, const Migration& migration) {
  std::vector<SavedKey> keys;
  for (const KeyPair& pair : key_pairs(catalog, migration)) {
    keys.push_back(pair.twins);
  }
  for (const Parent& parent : migration.rekey().parents) {
    for (const Link& link : parent.links) {
      const std::string name = uuid_foreign_key_name(link.table, {link.twin}, "");
      if (link.enforced && !contains(each(keys, &SavedKey::name), name)) {
        keys.push_back({.table = link.table, .parent = parent.table, .name = name});
      }
    }
  }
  return keys;
}

// The links of a polymorphic column share a twin, so a table's links go together.
void RekeyMover::undo_links(const TableName& table) {
  Strings statements;
  Strings twins;
  for (Parent& parent : draft_.migration.rekey().parents) {
    for (Link& link : parent.links) {
      if (link.table == table && std::exchange(link.expanded, false)) {
        append(statements, drop_functions(bindings_of(parent, link), {"sync", "settle"}));
        if (!link.inherits_twin) {
          add_once(twins, link.twin);
        }
      }
    }
  }
  drop_twins(table, statements, twins);
}

void RekeyMover::undo() {
  std::vector<Parent>& parents = draft_.migration.rekey().parents;
  if (std::ranges::any_of(parents, [](auto& one) { return one.key_moved || one.key_stays; })) {
    drop_twin_keys(draft_, twin_keys(draft_.catalog, draft_.migration));
  }
  for (Parent& parent : parents) {
    if (parent.key_moved) {
      move_key(draft_, parent);
    }
    undo_parent_extras(draft_, parent);
  }
  for (const TableName& table : draft_.migration.tables()) {
    narrow_triggers(draft_, table);
    undo_links(table);
  }
  clear_inherited_twins(draft_);
  for (Parent& parent : parents) {
    if (parent.expanded) {
      undo_parent(draft_, parent);
    }
  }
  unguard_late_columns(draft_);
  draft_.change("drop the record of writes", {}, drop_clocks(draft_));
}

}  // namespace idmill::db::migrate::postgresql
