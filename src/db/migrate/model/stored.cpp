#include "db/migrate/model/stored.hpp"

#include <algorithm>
#include <concepts>
#include <nlohmann/json.hpp>
#include <stdexcept>

#include "db/migrate/model/names.hpp"
#include "db/migrate/model/refusal.hpp"

/// Enumerations are stored by name, and an unknown name is an error.
template <class Enum>
  requires std::same_as<Enum, idmill::db::migrate::Target> ||
           std::same_as<Enum, idmill::db::migrate::Stage> ||
           std::same_as<Enum, idmill::db::schema::Timing>
struct nlohmann::adl_serializer<Enum, void> {
  static void to_json(json& document, Enum value) { document = idmill::name_of(value); }

  static void from_json(const json& document, Enum& value) {
    const auto known = idmill::from_name<Enum>(document.get<std::string>());
    if (!known) {
      throw std::runtime_error("unknown value " + document.dump());
    }
    value = *known;
  }
};

// These members' names are the stored keys: renaming one changes the format.
namespace idmill::db::schema {
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(TableName, schema, name)
}  // namespace idmill::db::schema

namespace idmill::db::migrate {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Link, table, column, twin, type, not_null, default_value, timing,
                                   expanded, enforced, type_column, type_value, keeps_integer,
                                   inherits_twin)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Parent, table, key, key_constraint, id, created_at, time_zone,
                                   adopted, id_was_not_null, expanded, key_moved, key_stays,
                                   map_made, links, binary)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Conversion, table, column, twin, type, default_value,
                                   sequence_type, spelling, expanded, sequence_capped, binary,
                                   in_place)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SavedKey, table, columns, parent, parent_columns, name,
                                   definition, valid, comment)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ColumnName, table, column)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Rekey, parents, keep_names, undated_time, uuid_writes)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Retype, conversions, swapped)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(PostgresqlState, search_path, former_definitions, published,
                                   publishes_all, unfinished_keys, unfilled_views)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(MysqlState, irreversible, replaced_names)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Migration, stage, kind, chosen, unrelated, guard_triggers)

namespace {

using nlohmann::json;

/// The members of all the parts stand side by side in one object.
json document_of(const Migration& migration) {
  json document = migration;
  document.update(migration.is_rekey() ? migration.rekey() : Rekey{.keep_names = true});
  document.update(migration.is_rekey() ? Retype() : migration.retype());
  document.update(migration.postgresql);
  document.update(migration.mysql);
  return document;
}

Migration migration_in(const json& document) {
  Migration migration(document.at("kind").get<Target>());
  document.get_to(migration);
  std::visit([&](auto& change) { document.get_to(change); }, migration.change);
  document.get_to(migration.postgresql);
  document.get_to(migration.mysql);
  return migration;
}

/// Format 1 had one parent, whose members stood beside the state's own.
json from_format_1(const json& old) {
  json parent = old;
  parent.update({{"table", old.at("parent")}, {"expanded", true}, {"key_stays", false}});
  for (json& link : parent.at("links")) {
    link.update(
        {{"default_value", ""}, {"type_column", ""}, {"type_value", ""}, {"keeps_integer", false}});
  }
  json document = document_of(Migration());
  document.update(old);
  document["chosen"] = json::array({old.at("parent")});
  document["parents"] = json::array({parent});
  for (json& key : document.at("unfinished_keys")) {
    const bool on_twin = std::ranges::any_of(old.at("links"), [&](const json& link) {
      return link.at("table") == key.at("table") && link.at("twin") == key.at("column");
    });
    key["columns"] = json::array({key.at("column")});
    key["parent"] = old.at("parent");
    key["parent_columns"] = json::array({old.at(on_twin ? "id" : "key")});
  }
  return document;
}

json from_format_2(json document) {
  for (json& parent : document.at("parents")) {
    for (json& link : parent.at("links")) {
      link["inherits_twin"] = false;
    }
  }
  return document;
}

/// Gives their defaults to the members that earlier states lack.
void add_later_members(json& document) {
  document.emplace("publishes_all", false);
  for (const char* list : {"parents", "conversions"}) {
    for (json& one : document.at(list)) {
      one.emplace("binary", false);
    }
  }
  for (json& conversion : document.at("conversions")) {
    conversion.emplace("in_place", false);
  }
}

Migration decode(std::int64_t format, std::string_view document) {
  if (format > state_format) {
    refuse(Code::bad_state, "the migration's state has format " + std::to_string(format) +
                                ", which needs a newer release of idmill");
  }
  try {
    json stored = json::parse(document);
    stored = format < 2 ? from_format_1(stored) : stored;
    stored = format < 3 ? from_format_2(stored) : stored;
    add_later_members(stored);
    Migration migration = migration_in(stored);
    if (migration.chosen.empty()) {
      throw std::runtime_error("it names no table");
    }
    return migration;
  } catch (const std::exception& error) {
    refuse(Code::bad_state, std::string("the migration's state is damaged: ") + error.what());
  }
}

}  // namespace

std::string encode(const Migration& migration) { return document_of(migration).dump(); }

Migration state_in(const TableName& table, const Rows& rows,
                   const std::function<void(Migration&)>& adjust) {
  if (rows.empty()) {
    refuse(Code::bad_state,
           shown(table) + " is empty: restore the migration's state from a dump of its data");
  }
  Migration migration = decode(rows[0][0].integer(), rows[0][1].text());
  if (adjust) {
    adjust(migration);
  }
  if (state_table(migration.chosen[0]) != table) {
    refuse(Code::bad_state, shown(table) + " describes " + shown(migration.chosen[0]) +
                                ", which is not beside it: undo its renaming, or drop " +
                                shown(table));
  }
  return migration;
}

Strings store_in(const std::string& table, const Migration& migration,
                 const std::string& document) {
  if (migration.stage == Stage::absent) {
    return {"DROP TABLE " + table};
  }
  return {"UPDATE " + table + " SET format = " + std::to_string(state_format) +
          ", state = " + document};
}

}  // namespace idmill::db::migrate
