// Prints what src/db/schema reads, as JSON.
// usage: schema_driver model URL [SCHEMA TABLE]… | dependents URL [SCHEMA TABLE COLUMN]…
//        | links URL [thorough]

#include <exception>
#include <functional>
#include <iostream>
#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "db/schema/dependents.hpp"
#include "db/schema/links.hpp"
#include "db/schema/schema.hpp"

namespace schema_driver {
namespace {

namespace db = idmill::db;
namespace schema = idmill::db::schema;
using nlohmann::json;
using Words = std::vector<std::string>;

template <class Part>
json names_of(const std::vector<const Part*>& parts) {
  json names = json::array();
  for (const Part* part : parts) {
    names.push_back(part ? json(part->name) : json());
  }
  return names;
}

json describe(const schema::Column& column) {
  return {{"type", column.type},
          {"nullable", column.nullable},
          {"default", column.default_value},
          {"identity", column.identity},
          {"comment", column.comment},
          {"check", column.check},
          {"on_update", column.on_update},
          {"primary", column.primary},
          {"unique", column.unique},
          {"inherited", column.inherited},
          {"ordered", column.ordered_by != nullptr},
          {"parents", names_of(column.parents)},
          {"copies", copies_of(column).size()}};
}

json describe(const schema::Index& index) {
  return {{"columns", names_of(index.columns)},
          {"uses", names_of(index.uses)},
          {"unique", index.unique},
          {"partial", index.partial},
          {"constraint", index.constraint},
          {"timing", index.timing},
          {"attached", index.attached},
          {"replica_identity", index.replica_identity}};
}

json describe(const schema::Check& check) {
  return {{"definition", check.definition}, {"uses", names_of(check.uses)}, {"valid", check.valid}};
}

json describe(const schema::Trigger& trigger) {
  return {{"definition", trigger.definition}, {"before", trigger.before},
          {"on_update", trigger.on_update},   {"update_of", names_of(trigger.update_of)},
          {"firing", trigger.firing},         {"inherited", trigger.inherited}};
}

json describe(const schema::ForeignKey& key) {
  return {{"columns", names_of(key.columns)},
          {"parent", key.parent.name},
          {"parent_columns", names_of(key.parent_columns)},
          {"on_update", key.on_update},
          {"on_delete", key.on_delete},
          {"timing", key.timing},
          {"valid", key.valid}};
}

json by_name(const auto& parts) {
  json all = json::object();
  for (const auto& part : parts) {
    all[part.name] = describe(part);
  }
  return all;
}

json model(db::Connection& connection, const Words& words) {
  schema::Scope scope{.definitions = true};
  for (std::size_t i = 0; i < words.size(); i += 2) {
    scope.tables.push_back({words[i], words.at(i + 1)});
  }
  const schema::Schema read = schema::read_schema(connection, scope);
  json tables = json::object();
  for (const auto& [name, table] : read.tables) {
    json& entry = tables[name.name] = {{"owner", table.owner},
                                       {"below", names_of(table.below)},
                                       {"columns", by_name(table.columns)},
                                       {"indexes", by_name(table.indexes)},
                                       {"checks", by_name(table.checks)},
                                       {"triggers", by_name(table.triggers)}};
    for (const schema::ForeignKey* key : table.foreign_keys) {
      entry["foreign_keys"].push_back(describe(*key));
    }
  }
  for (const schema::Counter& counter : read.counters) {
    tables[counter.place.table]["next"] = static_cast<double>(read_state(connection, counter).next);
  }
  return tables;
}

json dependents(db::Connection& connection, const Words& words) {
  std::vector<db::Place> columns;
  for (std::size_t i = 0; i < words.size(); i += 3) {
    columns.push_back({words[i], words.at(i + 1), words.at(i + 2)});
  }
  const schema::Dependents found = schema::read_dependents(connection, columns);
  Words names;
  for (const schema::Dependent& object : found.objects) {
    names.push_back(object.name);
  }
  return {{"names", names},
          {"obstacles", found.obstacles},
          {"drops", found.drops()},
          {"creations", found.creations()},
          {"refreshes", found.refreshes()}};
}

json links(db::Connection& connection, const Words& words) {
  const schema::Schema read = schema::read_schema(connection);
  const auto attempt = [](const db::Place&, const std::function<void()>& sample) {
    sample();
    return true;
  };
  const schema::Links found =
      find_links(connection, read, single_keys(read), attempt,
                 words.empty() ? schema::Reading::bounded : schema::Reading::thorough);
  json all{{"likely", json::object()}, {"pairs", json::object()}};
  for (const schema::LikelyLink& link : found.likely) {
    all["likely"][title_of(*link.column)].push_back(link.parent->table->name);
  }
  for (const schema::PolymorphicPair& pair : found.polymorphic) {
    json targets = json::object();
    for (const schema::PolymorphicTarget& target : pair.targets) {
      targets[target.type_value] = target.parent->table->name;
    }
    all["pairs"][title_of(*pair.id)] = {pair.type->name, targets, pair.complete};
  }
  return all;
}

json answer(const Words& arguments) {
  const auto connection = db::connect(arguments.at(1), {.read_only = true});
  if (connection->engine() == db::Engine::postgresql) {
    connection->set("search_path", "pg_catalog");
  }
  const Words words(arguments.begin() + 2, arguments.end());
  if (arguments[0] == "links") {
    return links(*connection, words);
  }
  return arguments[0] == "model" ? model(*connection, words) : dependents(*connection, words);
}

}  // namespace
}  // namespace schema_driver

int main(int count, char** arguments) {
  try {
    std::cout << schema_driver::answer({arguments + 1, arguments + count}) << '\n';
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
