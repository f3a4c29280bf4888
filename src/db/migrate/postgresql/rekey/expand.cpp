#include <algorithm>
#include <map>
#include <utility>

#include "db/migrate/postgresql/object_names.hpp"
#include "db/migrate/postgresql/positions.hpp"
#include "db/migrate/postgresql/rekey/mover.hpp"
#include "db/migrate/postgresql/rekey/old_writes.hpp"
#include "db/migrate/postgresql/rekey/triggers.hpp"
#include "db/migrate/postgresql/sql.hpp"

namespace idmill::db::migrate::postgresql {
namespace {

/// From each table that lacks twins to the parents of its links that lack their own.
using AwaitedParents = std::map<TableName, TableNames>;

AwaitedParents awaited_parents(const Rekey& rekey) {
  AwaitedParents awaited;
  for (const Parent& parent : rekey.parents) {
    if (!parent.expanded) {
      awaited.try_emplace(parent.table);
    }
    for (const Link& link : parent.links) {
      if (!link.expanded) {
        append(awaited[link.table], parent.expanded ? TableNames() : TableNames{parent.table});
      }
    }
  }
  return awaited;
}

/// The next table to expand, whose parents are done; or else the fewest that refer to each other.
TableNames next_to_expand(const Migration& migration) {
  const AwaitedParents awaited = awaited_parents(migration.rekey());
  TableNames fewest;
  for (const TableName& table : migration.tables()) {
    TableNames group = awaited.contains(table) ? TableNames{table} : TableNames();
    for (std::size_t i = 0; i < group.size(); ++i) {
      for (const TableName& parent : awaited.at(group[i])) {
        add_once(group, parent);
      }
    }
    if (group.size() == 1) {
      return group;
    }
    if (fewest.empty() || (!group.empty() && group.size() < fewest.size())) {
      fewest = group;
    }
  }
  return fewest;
}

}  // namespace

Strings RekeyMover::missing_twins(const TableName& table) const {
  const Migration& migration = draft_.migration;
  const Parent* parent = migration.rekey().parent_of(table);
  const Strings added = migration.added_to(table);
  Strings statements;
  for (const auto& [column, twin] : twins_in_order(draft_.catalog, migration, table)) {
    // The links of a polymorphic column share a twin.
    const bool exists =
        (parent != nullptr && parent->key == column && parent->expanded) ||
        std::ranges::any_of(migration.rekey().links_on({table, column}), &Link::expanded);
    if (!exists && contains(added, twin)) {
      append(statements, add_twin(table, column, twin));
    }
  }
  return statements;
}

Strings RekeyMover::missing_triggers(const TableName& table) {
  Strings statements;
  for (Parent& parent : draft_.migration.rekey().parents) {
    if (parent.table == table && !std::exchange(parent.expanded, true)) {
      append(statements, create_mint_trigger(draft_, parent));
    }
    for (Link& link : parent.links) {
      if (link.table == table && !link.expanded) {
        append(statements, create_link_triggers(draft_, parent, link));
        link.expanded = true;
      }
    }
  }
  return statements;
}

// A table gets all its twins at once, so that they are in the order of their columns. A link's
// triggers need its parent's twin, so only the tables of a cycle are locked together.
void RekeyMover::add_twins() {
  check_spread_of_twins();
  if (const Strings clocks = create_clocks(draft_, false); !clocks.empty()) {
    draft_.change("start to record writes by integers alone", {}, clocks);
  }
  std::vector<Parent>& parents = draft_.migration.rekey().parents;
  for (const Parent& parent : parents) {
    if (parent.expanded) {
      draft_.change("tell the triggers of " + shown(parent.table) + " of the new links", {},
                    trigger_functions(draft_, parent));
    }
  }
  for (TableNames tables; !(tables = next_to_expand(draft_.migration)).empty();) {
    Strings statements;
    for (const TableName& table : tables) {
      append(statements, missing_twins(table));
    }
    for (const TableName& table : tables) {
      append(statements, missing_triggers(table));
    }
    draft_.commit("add the twins of " + shown(tables), {tables}, statements);
  }
  for (const Parent& parent : parents) {
    if (!parent.links.empty()) {
      draft_.change("let a replaced row of " + shown(parent.table) + " keep its children",
                    {{parent.table}}, replace_relink_trigger(draft_, parent));
    }
  }
}

}  // namespace idmill::db::migrate::postgresql
