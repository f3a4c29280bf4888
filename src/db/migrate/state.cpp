#include "db/migrate/state.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "idmill/error.hpp"

/// Enumerations are stored by name, and an unknown name is an error.
template <class Enum>
  requires std::same_as<Enum, idmill::Kind> || std::same_as<Enum, idmill::db::migrate::Stage> ||
           std::same_as<Enum, idmill::db::migrate::Timing>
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

namespace idmill::db::migrate {

// These members' names are the stored keys: renaming one changes the format.
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Table, schema, name)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Link, table, column, twin, type, not_null, timing, expanded,
                                   enforced)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ForeignKey, table, column, name, definition, valid, comment)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(State, stage, parent, key, key_constraint, id, kind, created_at,
                                   time_zone, adopted, id_was_not_null, owner, search_path,
                                   guard_triggers, uuid_writes, key_moved, map_made, links,
                                   unfinished_keys)

std::string timing_clause(Timing timing) {
  if (timing == Timing::immediate) {
    return "NOT DEFERRABLE";
  }
  return timing == Timing::deferrable ? "DEFERRABLE" : "DEFERRABLE INITIALLY DEFERRED";
}

std::vector<Table> State::tables() const {
  std::vector<Table> all{parent};
  for (const Link& link : links) {
    if (std::ranges::find(all, link.table) == all.end()) {
      all.push_back(link.table);
    }
  }
  return all;
}

const Link* State::find_link(const Table& table, std::string_view column) const {
  const auto found = std::ranges::find_if(
      links, [&](const Link& link) { return link.table == table && link.column == column; });
  return found == links.end() ? nullptr : &*found;
}

Words State::twins_in(const Table& table) const {
  Words twins;
  if (table == parent) {
    twins[key] = id;
  }
  for (const Link& link : links) {
    if (link.table == table) {
      twins[link.column] = link.twin;
    }
  }
  return twins;
}

Strings State::uuids_in(const Table& table) const {
  Strings columns;
  for (const auto& [integer, twin] : twins_in(table)) {
    columns.push_back(twin);
  }
  return columns;
}

std::string encode(const State& state) { return nlohmann::json(state).dump(); }

State decode(std::int64_t format, std::string_view document) {
  if (format != state_format) {
    throw Error(Errc::invalid_argument, "the migration's state has format " +
                                            std::to_string(format) +
                                            ", which needs a newer release of idmill");
  }
  try {
    return nlohmann::json::parse(document).get<State>();
  } catch (const std::exception& error) {
    throw Error(Errc::invalid_argument,
                std::string("the migration's state is damaged: ") + error.what());
  }
}

}  // namespace idmill::db::migrate
