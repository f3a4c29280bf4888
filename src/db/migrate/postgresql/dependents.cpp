#include "db/migrate/postgresql/dependents.hpp"

#include <algorithm>
#include <array>

#include "db/migrate/postgresql/definition.hpp"
#include "db/migrate/postgresql/object_names.hpp"
#include "db/migrate/postgresql/sql.hpp"

namespace idmill::db::migrate::postgresql {
namespace {

/// No such operator or function, an ambiguous one, types that do not match or cast, and bad text
/// for a type.
constexpr auto type_errors =
    std::to_array<std::string_view>({"42883", "42725", "42804", "42846", "22P02"});

Strings constraint_obstacles(const Column& column, const std::vector<SavedKey>& expected) {
  const TableName table = column.table->table_name();
  Strings obstacles;
  const auto add = [&](const std::string& name, const TableName& on) {
    obstacles.push_back("constraint " + shown(name) + " on table " + shown(on) + " uses " +
                        shown(table, column.name));
  };
  for (const schema::ForeignKey* key : column.foreign_keys) {
    // Until it is finished, a partitioned table's key is on the partitions alone.
    const auto is_it = [&](const SavedKey& other) {
      return other.name == key->name &&
             (other.table == key->table->table_name() || key->table->is_partition);
    };
    if (std::ranges::none_of(expected, is_it)) {
      add(key->name, key->table->table_name());
    }
  }
  for (const Index& index : column.table->indexes) {
    if (index.exclusion && contains(index.uses, &column)) {
      add(index.name, table);
    }
  }
  if (column.partition_key) {
    obstacles.push_back(shown(table) + " is partitioned by " + shown(column.name));
  }
  return obstacles;
}

std::string next_type(const State& state, const TableName& table, const std::string& column) {
  for (const Conversion& conversion : state.conversions) {
    if (state.swapped && conversion.table == table && conversion.column == column) {
      return conversion.type;
    }
  }
  return state.kind == Target::bigint ? "bigint" : "uuid";
}

/// WITH queries that have the names and the next types of tables and views.
class StandIns {
 public:
  void add(const TableName& relation, const std::string& query) {
    // Two of one name, from two schemas, cannot both stand in.
    if (!contains(each(names_, [](const auto& entry) { return entry.first.name; }),
                  relation.name)) {
      queries_.push_back(quote(relation.name) + " AS (" + with_relations(query, names_) + ")");
      names_[relation] = quote(relation.name);
    }
  }

  std::string trial(const std::string& query) const {
    return "WITH " + join(queries_, ",\n") + "\nSELECT FROM (" + with_relations(query, names_) +
           ") AS tried LIMIT 0";
  }

 private:
  Strings queries_;
  std::map<TableName, std::string> names_;
};

StandIns table_stand_ins(const Catalog& catalog, const State& state) {
  StandIns stand_ins;
  for (const TableName& name : state.tables()) {
    const Words replaced = state.replaced_in(name);
    for (const Table* table : catalog.table(name).tree()) {
      const Strings columns = each(table->columns, [&](const Column& column) {
        return replaced.contains(column.name)
                   ? "NULL::" + next_type(state, name, column.name) + " AS " + column.sql
                   : column.sql;
      });
      stand_ins.add(table->table_name(), "SELECT " + join(columns, ", ") + " FROM " + table->sql);
    }
  }
  return stand_ins;
}

/// A trigger's columns may stand in UPDATE OF, and its WHEN must keep its meaning.
bool survives_as_uuid(const Catalog& catalog, const State& state, const Dependent& dependent) {
  const Words replaced = state.replaced_in(catalog.root(relation_of(dependent)));
  if (dependent.kind != Dependent::Kind::trigger || state.kind == Target::bigint) {
    return true;
  }
  return on_twins(trigger_condition(dependent.create), replaced, state.kind).has_value();
}

}  // namespace

bool is_view(const Dependent& dependent) {
  return dependent.kind == Dependent::Kind::view ||
         dependent.kind == Dependent::Kind::materialized_view;
}

TableName relation_of(const Dependent& dependent) {
  return {dependent.place.schema, dependent.place.table};
}

Columns replaced_columns(const State& state) {
  Columns columns;
  for (const TableName& table : state.tables()) {
    for (const auto& [column, twin] : state.replaced_in(table)) {
      columns.push_back({table, column});
    }
  }
  return columns;
}

Columns added_columns(const State& state) {
  Columns columns;
  for (const TableName& table : state.tables()) {
    for (const auto& [column, twin] : state.twins_in(table)) {
      columns.push_back({table, twin});
    }
  }
  for (const Parent& parent : state.parents) {
    if (parent.adopted) {
      std::erase(columns, ColumnName{parent.table, parent.id});
    }
  }
  return columns;
}

Dependents dependents_of(const Catalog& catalog, const State& state, const Columns& columns,
                         const std::vector<SavedKey>& expected) {
  std::vector<Place> places;
  Strings obstacles;
  for (const ColumnName& name : columns) {
    if (const Column* column = catalog.schema.find(name.table, name.column)) {
      places.push_back(column->place());
      for (const Column* copy : schema::copies_of(*column)) {
        append(obstacles, constraint_obstacles(*copy, expected));
      }
    }
  }
  Dependents found = schema::read_dependents(catalog.session.connection(), places);
  append(found.obstacles, obstacles);
  auto triggers = own_triggers(state);
  std::erase_if(found.objects, [&](const Dependent& object) {
    return contains(state.published, relation_of(object)) ||
           (object.kind == Dependent::Kind::trigger &&
            contains(triggers[catalog.root(relation_of(object))], object.name));
  });
  return found;
}

Strings obstacles_to_dropping(const Catalog& catalog, const State& state, const Columns& columns,
                              const std::vector<SavedKey>& expected) {
  const Dependents found = dependents_of(catalog, state, columns, expected);
  Strings obstacles = each(found.objects, &Dependent::title);
  append(obstacles, found.obstacles);
  return obstacles;
}

std::map<std::string, DatabaseError> try_on_next_types(const Catalog& catalog, const State& state,
                                                       const Dependents& dependents) {
  std::map<std::string, DatabaseError> objections;
  StandIns stand_ins = table_stand_ins(catalog, state);
  for (const Dependent& object : dependents.objects) {
    if (object.query.empty()) {
      continue;
    }
    try {
      catalog.session.connection().query(stand_ins.trial(object.query));
      if (is_view(object)) {
        stand_ins.add(relation_of(object), object.query);
      }
    } catch (const DatabaseError& error) {
      if (is_connection_failure(error)) {
        throw;
      }
      objections.emplace(object.title, error);
    }
  }
  return objections;
}

bool is_type_error(const DatabaseError& objection) {
  // A stand-in's whole row is a record, which no longer casts to the table's row type. The table's
  // own row will.
  const bool whole_row =
      objection.sqlstate() == "42846" &&
      std::string_view(objection.what()).find("record") != std::string_view::npos;
  return contains(type_errors, objection.sqlstate()) && !whole_row;
}

Strings obstacles_to_rebuilding(const Catalog& catalog, const State& state,
                                const Dependents& dependents) {
  Strings obstacles = dependents.obstacles;
  for (const auto& [title, error] : try_on_next_types(catalog, state, dependents)) {
    if (is_type_error(error)) {
      obstacles.push_back(title + " cannot be made again on the new type: " + error.what());
    }
  }
  for (const Dependent& object : dependents.objects) {
    if (object.kind == Dependent::Kind::trigger &&
        object.create.find("idmill_migrate_") != std::string::npos) {
      obstacles.push_back(object.title + " belongs to another migration");
    } else if (!survives_as_uuid(catalog, state, object)) {
      obstacles.push_back(object.title + " has a condition that a UUID has no match for");
    } else if (!catalog.session.read_value("may_act_for", {object.owner}).boolean()) {
      obstacles.push_back(object.title + " belongs to " + shown(object.owner) +
                          ", so you may not make it again");
    }
  }
  return obstacles;
}

std::map<std::string, FunctionUse> function_uses(const Catalog& catalog, const State& state) {
  const Columns columns = replaced_columns(state);
  std::map<std::string, FunctionUse> uses;
  if (columns.empty()) {
    return uses;
  }
  const Strings types = each(
      columns, [&](const ColumnName& one) { return catalog.column(one.table, one.column).type; });
  const Words words{{"tables", literals(each(columns, [](auto& one) { return quote(one.table); }))},
                    {"columns", literals(each(columns, &ColumnName::column))},
                    {"types", literals(types)}};
  for (const Row& row : catalog.session.read("function_uses", {}, words)) {
    FunctionUse& use = uses[row[0].text()];
    const auto place = static_cast<std::size_t>(row[1].integer() - 1);
    add_once(use.columns, shown(columns.at(place).table, columns.at(place).column));
    if (row[2].boolean()) {
      add_once(use.old_types, types.at(place));
    }
    if (!row[3].is_null()) {
      use.recompile = row[3].text();
    }
  }
  return uses;
}

}  // namespace idmill::db::migrate::postgresql
