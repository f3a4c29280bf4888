#include "db/migrate/survey/edges.hpp"

#include <algorithm>
#include <set>

#include "db/migrate/model/names.hpp"

namespace idmill::db::migrate {
namespace {

std::set<ColumnName> twinned_columns(const Migration& migration) {
  std::set<ColumnName> columns;
  for (const TableName& table : migration.tables()) {
    for (const auto& [column, twin] : migration.twins_in(table)) {
      columns.insert({table, column});
    }
  }
  return columns;
}

}  // namespace

const Column* key_of(const LiveSchema& catalog, const TableName& name) {
  const Table* table = catalog.schema.find(name);
  return table && table->primary_key().size() == 1 ? table->primary_key()[0] : nullptr;
}

bool is_finished(const Migration& migration, const Column& column) {
  return migration.kind == Target::bigint ? is_bigint(column) : holds_uuids(column);
}

bool can_change(const Migration& migration, const Column& column) {
  return migration.kind == Target::uuid ? column.holds == schema::Holds::text
                                        : is_plain_integer(column);
}

bool is_chosen_for_link(const LiveSchema& catalog, const Migration& migration,
                        const TableName& name) {
  const Column* key = key_of(catalog, name);
  if (migration.is_rekey() || (key != nullptr && migration.has_twin({name, key->name}))) {
    return false;
  }
  const auto is_chosen = [&](const Column* parent) {
    return contains(migration.chosen, parent->table->table_name());
  };
  return std::ranges::any_of(migration.twins_in(name), [&](const auto& pair) {
    const Column* link = catalog.schema.find(name, pair.first);
    return link != nullptr && (key == nullptr || std::ranges::none_of(link->parents, is_chosen));
  });
}

std::vector<Edge> edges_into(const LiveSchema& catalog, const Migration& migration) {
  const std::set<ColumnName> twinned = twinned_columns(migration);
  const auto name_of_root = [&](const Column& column) {
    return ColumnName{catalog.root(column.table->table_name()), column.name};
  };
  const auto is_followed = [&](const Column& child, const Column& target) {
    const ColumnName key = name_of_root(target);
    if (migration.is_rekey()) {
      return twinned.contains(key) && target.table->above.empty() && !target.table->partitioned;
    }
    // A key of the new type has no twin, and its links may still need one.
    return !is_finished(migration, child) && !twinned.contains(name_of_root(child)) &&
           (twinned.contains(key) || (target.primary != 0 && is_finished(migration, target) &&
                                      contains(migration.chosen, key.table) &&
                                      !is_chosen_for_link(catalog, migration, key.table)));
  };
  std::vector<Edge> edges;
  for (const schema::ForeignKey& key : catalog.schema.foreign_keys) {
    for (std::size_t i = 0; i < key.columns.size(); ++i) {
      const Column* child = key.columns[i];
      const Column* target = key.parent_columns[i];
      if (child && target && is_followed(*child, *target)) {
        edges.push_back({name_of_root(*child), name_of_root(*target), key.timing});
      }
    }
  }
  return edges;
}

Strings unfollowed_keys(const LiveSchema& catalog, const Migration& migration) {
  const std::string cure =
      migration.is_rekey() ? "make it refer to the UUID" : "give it the new type";
  Strings faults;
  for (const Edge& edge : edges_into(catalog, migration)) {
    if (!migration.has_twin(edge.child)) {
      add_once(faults,
               shown(edge.child.table, edge.child.column) + " has a new foreign key and no twin: " +
                   (migration.past_expanding() ? cure : "run `expand` and `backfill` again"));
    }
  }
  return faults;
}

}  // namespace idmill::db::migrate
