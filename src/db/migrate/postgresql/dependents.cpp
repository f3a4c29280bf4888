#include "db/migrate/postgresql/dependents.hpp"

#include <algorithm>
#include <iterator>

#include "db/migrate/postgresql/object_names.hpp"
#include "db/migrate/postgresql/sql.hpp"
#include "db/sql/trial.hpp"

namespace idmill::db::migrate::postgresql {
namespace {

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

std::string next_type(const Migration& migration, const TableName& table,
                      const std::string& column) {
  if (!migration.is_swapped()) {
    return twin_type(migration.kind);
  }
  return std::ranges::find_if(
             migration.retype().conversions,
             [&](const Conversion& each) { return each.table == table && each.column == column; })
      ->type;
}

}  // namespace

Columns added_columns(const Migration& migration) {
  Columns columns;
  for (const TableName& table : migration.tables()) {
    for (const std::string& twin : migration.added_to(table)) {
      columns.push_back({table, twin});
    }
  }
  return columns;
}

Dependents dependents_of(const Catalog& catalog, const Migration& migration, const Columns& columns,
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
  auto triggers = own_triggers(migration);
  TableNames published = migration.postgresql.published;
  // A view that passes through gives way when its source comes to need one of the migration's own.
  if (migration.is_rekey() && migration.keeps_names() && !found.objects.empty()) {
    std::ranges::transform(catalog.session.read("passing_views"), std::back_inserter(published),
                           table_in);
  }
  std::erase_if(found.objects, [&](const Dependent& object) {
    return contains(published, object.relation()) ||
           (object.kind == Dependent::Kind::trigger &&
            contains(triggers[catalog.root(object.relation())], object.name));
  });
  return found;
}

Strings obstacles_to_dropping(const Dependents& dependents) {
  Strings obstacles = each(dependents.objects, &Dependent::title);
  append(obstacles, dependents.obstacles);
  return obstacles;
}

std::map<std::string, DatabaseError> try_on_next_types(const Catalog& catalog,
                                                       const Migration& migration,
                                                       const Dependents& dependents) {
  sql::Trial trial(catalog.connection);
  for (const TableName& name : migration.tables()) {
    const Twins replaced = migration.replaced_in(name);
    for (const Table* table : catalog.table(name).tree()) {
      trial.retype(*table, [&](const Column& column) {
        return replaced.contains(column.name) ? next_type(migration, name, column.name) : "";
      });
    }
  }
  return trial.objections_to(dependents);
}

Strings obstacles_to_rebuilding(const Catalog& catalog, const Migration& migration,
                                const Dependents& dependents, const KeyUses& uses) {
  Strings obstacles = dependents.obstacles;
  const auto objections = try_on_next_types(catalog, migration, dependents);
  for (const Dependent& object : dependents.objects) {
    const auto objection = objections.find(object.title);
    if (object.kind == Dependent::Kind::trigger &&
        object.create.find("idmill_migrate_") != std::string::npos) {
      obstacles.push_back(object.title + " belongs to another migration");
    } else if (objection != objections.end() && sql::is_type_error(objection->second)) {
      obstacles.push_back(
          object.title + " cannot be made again on the new type: " + objection->second.what() +
          ". If it joins a link that has no foreign key, give that to --references");
    } else if (const std::string misuse = uses.misuse_in(object); !misuse.empty()) {
      obstacles.push_back(object.title + " " + misuse +
                          ", and would not mean the same on the new type");
    } else if (!catalog.session.read_value("may_act_for", {object.owner}).boolean()) {
      obstacles.push_back(object.title + " belongs to " + shown(object.owner) +
                          ", so you may not make it again");
    }
  }
  for (const Dependent& reader : uses.whole_row_readers()) {
    const bool is_judged =
        std::ranges::count(dependents.objects, reader.title, &Dependent::title) > 0 ||
        contains(migration.postgresql.published, reader.relation());
    if (const std::string misuse = is_judged ? "" : uses.misuse_in(reader); !misuse.empty()) {
      obstacles.push_back(reader.title + " " + misuse + ", which it takes from a whole row");
    }
  }
  return obstacles;
}

}  // namespace idmill::db::migrate::postgresql
