#include "db/migrate/triggers.hpp"

#include <algorithm>

#include "db/migrate/object_names.hpp"

namespace idmill::db::migrate {
namespace {

std::string sql_boolean(bool value) { return value ? "true" : "false"; }

std::string dollar_quoted(const std::string& body) {
  std::string mark = "$body$";
  while (body.find(mark) != std::string::npos) {
    mark.insert(1, "_");
  }
  return mark + "\n" + body + "\n" + mark;
}

/// `name` is both the function's word and the start of its body's name.
std::string define_function(const std::string& name, const Words& words,
                            const std::string& path = "pg_catalog, pg_temp") {
  return statement("function",
                   words + Words{{"function", words.at(name)},
                                 {"path", path},
                                 {"body", dollar_quoted(statement(name + "_body", words))}});
}

std::string mint_function(const State& state) {
  // Only a foreign key can keep a twin right while its parent's id changes.
  const bool frozen = !std::ranges::all_of(state.links, &Link::enforced);
  const std::string message =
      state.parent.shown(state.id) + " cannot change while rows without a foreign key refer to it";
  return define_function("mint", words_of(state) + Words{{"frozen", sql_boolean(frozen)},
                                                         {"frozen_message", literal(message)},
                                                         {"new_id", new_id(state, "NEW")}});
}

Strings link_functions(const State& state, const Link& link) {
  static const Words largest{
      {"smallint", "32767"}, {"integer", "2147483647"}, {"bigint", "9223372036854775807"}};
  const std::string twin = link.table.shown(link.twin);
  const std::string parent = state.parent.shown();
  Words words =
      words_of(state, link) +
      Words{{"uuid_writes", sql_boolean(state.uuid_writes)},
            {"largest", largest.at(link.type)},
            {"no_parent", literal(twin + " refers to no row of " + parent)},
            {"disagreement", literal(link.table.shown(link.column) + " and " + shown(link.twin) +
                                     " refer to different rows of " + parent)}};
  words["stand_in"] = link.not_null ? statement("placeholder", words) : "NULL::bigint";
  return {define_function("sync", words), define_function("settle", words, state.search_path)};
}

std::string relink_function(const State& state) {
  std::string handovers;
  for (const Link& link : state.links) {
    if (link.expanded) {
      handovers += statement("handover", words_of(state, link)) + "\n";
    }
  }
  const Words words{{"handovers", handovers}, {"uuid_writes", sql_boolean(state.uuid_writes)}};
  return define_function("relink", words_of(state) + words, state.search_path);
}

std::string drop_function(const std::string& name) {
  return "DROP FUNCTION IF EXISTS " + name + "() CASCADE";
}

}  // namespace

std::string creation_time(const State& state, std::string_view row) {
  const std::string column = std::string(row) + "." + quote(state.created_at);
  return state.time_zone.empty()
             ? column
             : "(" + column + "::timestamp AT TIME ZONE " + literal(state.time_zone) + ")";
}

std::string new_id(const State& state, std::string_view row) {
  if (state.kind == Kind::v4) {
    return "gen_random_uuid()";
  }
  std::string time = "clock_timestamp()";
  if (!row.empty() && !state.created_at.empty()) {
    // An odd creation time must not fail the application's write.
    time = fill("CASE WHEN {time_fits} THEN {time} ELSE clock_timestamp() END",
                {{"time", creation_time(state, row)}});
  }
  return statement("new_v7", {{"time", time}});
}

Strings trigger_functions(const State& state) {
  Strings statements{mint_function(state)};
  for (const Link& link : state.links) {
    if (link.expanded) {
      append(statements, link_functions(state, link));
    }
  }
  if (!state.links.empty()) {
    statements.push_back(relink_function(state));
  }
  return statements;
}

Strings create_mint_trigger(const State& state) {
  std::string columns = "NEW." + quote(state.id);
  if (state.kind == Kind::v7 && !state.created_at.empty()) {
    columns += ", NEW." + quote(state.created_at);
  }
  return {mint_function(state),
          statement("mint_trigger", words_of(state) + Words{{"columns", columns}})};
}

Strings create_link_triggers(const State& state, const Link& link) {
  const Words words{{"timing", timing_clause(link.timing)},
                    {"early_chance", link.timing == Timing::immediate ? "'last'" : "'first'"}};
  Strings statements = link_functions(state, link);
  statements.push_back(statement("link_triggers", words_of(state, link) + words));
  return statements;
}

Strings replace_relink_trigger(const State& state) {
  if (state.links.empty()) {
    return {drop_trigger_function(state, "relink")};
  }
  const bool at_once = std::ranges::all_of(
      state.links, [](const Link& link) { return link.timing == Timing::immediate; });
  const Words words{{"timing", timing_clause(at_once ? Timing::immediate : Timing::deferred)}};
  return {drop_trigger_function(state, "relink"), relink_function(state),
          statement("relink_trigger", words_of(state) + words)};
}

Strings create_map(const State& state, const std::string& key_type) {
  return {define_function("remember", words_of(state)),
          statement("create_map", words_of(state) + Words{{"key_type", key_type}})};
}

std::string drop_trigger_function(const State& state, const std::string& word) {
  return drop_function(words_of(state).at(word));
}

Strings drop_link_triggers(const State& state, const Link& link) {
  const Words words = words_of(state, link);
  return {drop_function(words.at("sync")), drop_function(words.at("settle"))};
}

}  // namespace idmill::db::migrate
