#include "db/migrate/edges.hpp"

#include <set>

namespace idmill::db::migrate {
namespace {

std::set<ColumnName> twinned_columns(const State& state) {
  std::set<ColumnName> columns;
  for (const Parent& parent : state.parents) {
    columns.insert({parent.table, parent.key});
    for (const Link& link : parent.links) {
      columns.insert({link.table, link.column});
    }
  }
  for (const Conversion& conversion : state.conversions) {
    columns.insert({conversion.table, conversion.column});
  }
  return columns;
}

}  // namespace

bool has_twin(const State& state, const ColumnName& name) {
  return state.twins_in(name.table).contains(name.column);
}

std::vector<Edge> edges_into(const LiveSchema& catalog, const State& state) {
  const std::set<ColumnName> twinned = twinned_columns(state);
  // A key of the new type has no twin, and its links may still need one.
  const auto passes_keys_on = [&](const Column& column) {
    const TableName table = catalog.root(column.table->table_name());
    return twinned.contains({table, column.name}) ||
           (state.converts() && column.primary != 0 && contains(state.chosen, table));
  };
  std::vector<Edge> edges;
  for (const schema::ForeignKey& key : catalog.schema.foreign_keys) {
    for (std::size_t i = 0; i < key.columns.size(); ++i) {
      const Column* child = key.columns[i];
      const Column* target = key.parent_columns[i];
      if (child && target && passes_keys_on(*target) &&
          (state.converts() ? child->type != name_of(state.kind)
                            : target->table->above.empty() && !target->table->partitioned)) {
        const Edge edge{{catalog.root(key.table->table_name()), child->name},
                        {catalog.root(key.parent), target->name},
                        key.timing};
        if (!state.converts() || !twinned.contains(edge.child)) {
          edges.push_back(edge);
        }
      }
    }
  }
  return edges;
}

std::pair<Parent*, const Link*> origin_of(State& state, const ColumnName& name) {
  for (Parent& parent : state.parents) {
    if (parent.table == name.table && parent.key == name.column) {
      return {&parent, nullptr};
    }
    for (const Link& link : parent.links) {
      if (link.table == name.table && link.column == name.column) {
        return {&parent, &link};
      }
    }
  }
  return {nullptr, nullptr};
}

Strings unfollowed_keys(const LiveSchema& catalog, const State& state) {
  const std::string cure = state.converts() ? "give it the new type" : "make it refer to the UUID";
  Strings faults;
  for (const Edge& edge : edges_into(catalog, state)) {
    if (!has_twin(state, edge.child)) {
      add_once(faults, shown(edge.child.table, edge.child.column) +
                           " has a new foreign key and no twin: " +
                           (state.past_expanding() ? cure : "run `expand` and `backfill` again"));
    }
  }
  return faults;
}

}  // namespace idmill::db::migrate
