#include <algorithm>

#include "db/migrate/postgresql/next_views.hpp"
#include "db/migrate/postgresql/object_names.hpp"
#include "db/migrate/postgresql/replacement.hpp"
#include "db/migrate/postgresql/sql.hpp"
#include "db/migrate/postgresql/steps.hpp"
#include "db/migrate/postgresql/triggers.hpp"

namespace idmill::db::migrate::postgresql {
namespace {

/// Those that `switch` makes, and those that it made for an integer's key that has gone since.
std::vector<SavedKey> twin_keys(const Catalog& catalog, const State& state) {
  std::vector<SavedKey> keys;
  for (const KeyPair& pair : key_pairs(catalog, state)) {
    keys.push_back(pair.twins);
  }
  for (const Parent& parent : state.parents) {
    for (const Link& link : parent.links) {
      const std::string name = uuid_foreign_key_name(link.table, {link.twin}, "");
      if (link.enforced && !contains(each(keys, &SavedKey::name), name)) {
        keys.push_back({.table = link.table, .parent = parent.table, .name = name});
      }
    }
  }
  return keys;
}

/// The migration stays switched until the columns have changed places again, so that a value that
/// does not fit leaves the way forward open.
void swap_back(Draft& draft) {
  const State& state = draft.state;
  Proof fit{.code = Code::values_do_not_fit, .headline = "cannot roll back"};
  for (const Conversion& conversion : state.conversions) {
    const Words words = conversion_words(state.kind, conversion, "c");
    fit.queries.push_back(statement("fit_proof", words));
    const Column* column = &draft.catalog.column(conversion.table, conversion.column);
    for (const schema::Counter& counter : draft.catalog.schema.counters) {
      if (counter.column == column && !conversion.sequence_type.empty()) {
        const std::string& type =
            conversion.sequence_capped ? conversion.type : conversion.sequence_type;
        const Words limit{{"sequence", counter.sequence},
                          {"largest", largest_of(type)},
                          {"type_name", literal(type)}};
        fit.queries.push_back(statement("sequence_fit_proof", words + limit));
      }
    }
  }
  draft.add("check that the values fit the old type", fit);
  const Replacement replacement(draft.catalog, state);
  replacement.plan_check(draft);
  replacement.plan(draft, Stage::rolling_back);
}

void drop_twin_keys(Draft& draft, const std::vector<SavedKey>& keys) {
  State& state = draft.state;
  for (Parent& parent : state.parents) {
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
    std::erase_if(state.unfinished_keys, [&](const SavedKey& other) {
      return other.table == key.table && other.name == key.name;
    });
    Locks locks{{key.parent}};
    add_once(locks.tables, key.table);
    draft.commit("drop foreign key " + shown(key.name), locks, draft.drop_key(key));
  }
  for (Parent& parent : state.parents) {
    for (Link& link : parent.links) {
      link.enforced = false;
    }
  }
}

/// The parent's triggers that use other tables must go before those tables change.
void undo_parent_extras(Draft& draft, Parent& parent) {
  Strings statements = drop_functions(words_of(parent), {"relink", "remember"});
  if (parent.map_made) {
    statements.push_back("DROP TABLE IF EXISTS " + quote(map_table(parent)));
  }
  parent.map_made = false;
  draft.commit("stop watching the keys of " + shown(parent.table), {{parent.table}}, statements);
}

/// The links of a polymorphic column share a twin, so a table's links go together.
void undo_twins(Draft& draft, const TableName& table) {
  Strings statements = draft.drop_scratch(table);
  Strings columns;
  for (Parent& parent : draft.state.parents) {
    for (Link& link : parent.links) {
      if (link.table == table && std::exchange(link.expanded, false)) {
        append(statements, drop_functions(words_of(parent, link), {"sync", "settle"}));
        add_once(columns, link.twin);
      }
    }
  }
  for (Conversion& conversion : draft.state.conversions) {
    if (conversion.table == table && std::exchange(conversion.expanded, false)) {
      append(statements, drop_functions(words_of(conversion), {"convert"}));
      columns.push_back(conversion.twin);
    }
  }
  for (const std::string& column : columns) {
    statements.push_back(alter(table, "DROP COLUMN IF EXISTS " + quote(column)));
  }
  if (!statements.empty()) {
    draft.commit("drop the twins of " + shown(table), {{table}}, statements);
  }
}

void undo_parent(Draft& draft, Parent& parent) {
  const TableName index{parent.table.schema, uuid_index_name(parent.table, parent.id)};
  Strings statements = drop_functions(words_of(parent), {"mint"});
  append(statements,
         {"DROP TABLE IF EXISTS " + quote(order_table(parent)),
          parent.adopted ? "DROP INDEX IF EXISTS " + quote(index)
                         : alter(parent.table, "DROP COLUMN IF EXISTS " + quote(parent.id))});
  parent.expanded = false;
  draft.commit("undo " + shown(parent.table, parent.id), {{parent.table}}, statements);
}

}  // namespace

void plan_rollback(Draft& draft) {
  State& state = draft.state;
  const std::vector<SavedKey> keys = twin_keys(draft.catalog, state);
  const bool had_keys =
      std::ranges::any_of(state.parents, [](auto& one) { return one.key_moved || one.key_stays; });
  // Once swapped, the twins are the old columns, and what hangs on the new ones is made again.
  draft.add("check that nothing depends on the new columns",
            Proof{Code::dependent_objects, "cannot roll back while these depend on the new columns",
                  state.swapped
                      ? Strings()
                      : obstacles_to_dropping(draft.catalog, state, added_columns(state), keys)});
  check_views_are_unused(draft);
  if (state.swapped) {
    swap_back(draft);
  }
  state.stage = Stage::rolling_back;
  draft.save();
  withdraw_views(draft);
  if (had_keys) {
    drop_twin_keys(draft, keys);
  }
  for (Parent& parent : state.parents) {
    if (parent.key_moved) {
      move_key(draft, parent);
    }
    undo_parent_extras(draft, parent);
  }
  for (const TableName& table : state.tables()) {
    undo_twins(draft, table);
  }
  for (Parent& parent : state.parents) {
    if (parent.expanded) {
      undo_parent(draft, parent);
    }
  }
  draft.finish_keys();
  fill_views(draft);
  state.stage = Stage::absent;
  draft.commit("drop the record of the migration", {}, {});
  draft.plan.outcome = {"Rolled back: " + shown(state.tables()) +
                        (state.tables().size() == 1 ? " has its" : " have their") +
                        " original schema, and every row."};
}

}  // namespace idmill::db::migrate::postgresql
