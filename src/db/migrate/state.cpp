#include "db/migrate/state.hpp"

#include <algorithm>
#include <concepts>
#include <nlohmann/json.hpp>
#include <set>
#include <stdexcept>

#include "db/migrate/refusal.hpp"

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
                                   expanded, enforced, type_column, type_value, keeps_integer)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Parent, table, key, key_constraint, id, created_at, time_zone,
                                   adopted, id_was_not_null, expanded, key_moved, key_stays,
                                   map_made, links)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Conversion, table, column, twin, type, default_value,
                                   sequence_type, spelling, expanded, sequence_capped)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SavedKey, table, columns, parent, parent_columns, name,
                                   definition, valid, comment)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ColumnName, table, column)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(State, stage, kind, chosen, keep_names, parents, conversions,
                                   unrelated, search_path, undated_time, guard_triggers,
                                   uuid_writes, swapped, former_definitions, published,
                                   unfinished_keys, unfilled_views, irreversible, replaced_names)

namespace {

/// Format 1 had one parent, whose members stood beside the state's own.
nlohmann::json from_format_1(const nlohmann::json& old) {
  using nlohmann::json;
  json parent = old;
  parent.update({{"table", old.at("parent")}, {"expanded", true}, {"key_stays", false}});
  for (json& link : parent.at("links")) {
    link.update(
        {{"default_value", ""}, {"type_column", ""}, {"type_value", ""}, {"keeps_integer", false}});
  }
  json state = State();
  state.update(old);
  state["chosen"] = json::array({old.at("parent")});
  state["parents"] = json::array({parent});
  for (json& key : state.at("unfinished_keys")) {
    const bool on_twin = std::ranges::any_of(old.at("links"), [&](const json& link) {
      return link.at("table") == key.at("table") && link.at("twin") == key.at("column");
    });
    key["columns"] = json::array({key.at("column")});
    key["parent"] = old.at("parent");
    key["parent_columns"] = json::array({old.at(on_twin ? "id" : "key")});
  }
  return state;
}

}  // namespace

bool State::lacks_twins() const {
  return !std::ranges::all_of(conversions, &Conversion::expanded) ||
         std::ranges::any_of(parents, [](const Parent& parent) {
           return !parent.expanded || !std::ranges::all_of(parent.links, &Link::expanded);
         });
}

bool State::past_expanding() const {
  return swapped || stage == Stage::switching || stage >= Stage::contracting;
}

TableNames State::tables() const {
  TableNames all;
  std::set<TableName> seen;
  const auto add = [&](const TableName& table) {
    if (seen.insert(table).second) {
      all.push_back(table);
    }
  };
  for (const Parent& parent : parents) {
    add(parent.table);
  }
  for (const Parent& parent : parents) {
    for (const Link& link : parent.links) {
      add(link.table);
    }
  }
  for (const Conversion& conversion : conversions) {
    add(conversion.table);
  }
  return all;
}

Words State::twins_in(const TableName& table) const {
  Words twins;
  for (const Parent& parent : parents) {
    if (parent.table == table) {
      twins[parent.key] = parent.id;
    }
    for (const Link& link : parent.links) {
      if (link.table == table) {
        twins[link.column] = link.twin;
      }
    }
  }
  for (const Conversion& conversion : conversions) {
    if (conversion.table == table) {
      twins[conversion.column] = conversion.twin;
    }
  }
  return twins;
}

Words State::replaced_in(const TableName& table) const {
  Words twins = twins_in(table);
  for (const Parent& parent : parents) {
    for (const Link& link : parent.links) {
      if (link.table == table && link.keeps_integer) {
        twins.erase(link.column);
      }
    }
  }
  return twins;
}

std::string encode(const State& state) { return nlohmann::json(state).dump(); }

State decode(std::int64_t format, std::string_view document) {
  if (format > state_format) {
    refuse(Code::bad_state, "the migration's state has format " + std::to_string(format) +
                                ", which needs a newer release of idmill");
  }
  try {
    const auto stored = nlohmann::json::parse(document);
    State state = (format == 1 ? from_format_1(stored) : stored).get<State>();
    if (state.chosen.empty()) {
      throw std::runtime_error("it names no table");
    }
    return state;
  } catch (const std::exception& error) {
    refuse(Code::bad_state, std::string("the migration's state is damaged: ") + error.what());
  }
}

}  // namespace idmill::db::migrate
