#include "db/migrate/survey/edges.hpp"

#include <set>

#include "db/migrate/survey/twin_chooser.hpp"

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
    return (twinned.contains(key) ||
            (target.primary != 0 && contains(migration.chosen, key.table))) &&
           !is_finished(migration, child) && !twinned.contains(name_of_root(child));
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
