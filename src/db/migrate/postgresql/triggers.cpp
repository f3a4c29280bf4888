#include "db/migrate/postgresql/triggers.hpp"

#include <algorithm>

#include "db/migrate/postgresql/object_names.hpp"
#include "db/migrate/postgresql/sql.hpp"

namespace idmill::db::migrate::postgresql {
namespace {

constexpr const char* system_path = "pg_catalog, pg_temp";

/// `name` is both the function's word and, unless `body` differs, the start of its body's name.
std::string define_function(const Draft& draft, const std::string& name, const Words& words,
                            const std::string& path = system_path, const std::string& body = {}) {
  const std::string text = statement((body.empty() ? name : body) + "_body", words);
  return statement("function", draft.roles + Words{{"function", words.at(name)},
                                                   {"path", path},
                                                   {"body", dollar_quoted(text)}});
}

/// Whoever adds a partition copies the triggers, and needs their functions.
std::string grant_to_owner_of(const Draft& draft, const TableName& table,
                              const std::string& functions) {
  const std::string& owner = draft.catalog.table(table).owner;
  return owner == draft.owner ? ""
                              : ";\nGRANT EXECUTE ON FUNCTION " + functions + " TO " + quote(owner);
}

/// An odd creation time must not fail the application's write.
std::string if_dated(const Parent& parent, std::string_view row, std::string_view dated,
                     const std::string& otherwise) {
  if (parent.created_at.empty()) {
    return otherwise;
  }
  Words words{{"time", creation_time(parent, row)}, {"otherwise", otherwise}};
  words["millisecond"] = statement("millisecond_of", words);
  return fill("CASE WHEN {time_fits} THEN " + std::string(dated) + " ELSE {otherwise} END", words);
}

std::string new_id(const State& state, const Parent& parent, std::string_view row) {
  return state.kind == Target::v4 ? fresh_id(state.kind)
                                  : if_dated(parent, row, "{v7_at}", fresh_id(state.kind));
}

Words polymorphic_words(const State& state, const Link& link, const Words& names) {
  if (link.type_column.empty()) {
    return {{"other_types", ""}, {"or_retyped", ""}};
  }
  Strings followed;
  for (const Parent& parent : state.parents) {
    for (const Link& other : parent.links) {
      if (other.table == link.table && other.column == link.column) {
        followed.push_back(other.type_value);
      }
    }
  }
  const Words words = names + Words{{"type", quote(link.type_column)},
                                    {"type_value", literal(link.type_value)},
                                    {"followed_types", literals(followed)}};
  return {{"other_types", "\n" + statement("other_types", words)},
          {"or_retyped", " OR " + statement("retyped", words)}};
}

Strings link_functions(const Draft& draft, const Parent& parent, const Link& link) {
  const std::string twin = shown(link.table, link.twin);
  const std::string table = shown(parent.table);
  Words words =
      words_of(parent, link) +
      Words{{"uuid_writes", sql_boolean(draft.state.uuid_writes)},
            {"largest", largest_of(link.type)},
            {"no_parent", literal(twin + " refers to no row of " + table)},
            {"disagreement", literal(shown(link.table, link.column) + " and " + shown(link.twin) +
                                     " refer to different rows of " + table)}};
  words["stand_in"] = link.not_null ? statement("placeholder", words) : "NULL::bigint";
  words["default"] = link.default_value;
  words["defaulted"] =
      link.default_value.empty() ? "" : "\n" + statement("default_gives_way", words);
  words = words + polymorphic_words(draft.state, link, words);
  return {define_function(draft, "sync", words),
          define_function(draft, "settle", words, draft.state.search_path) +
              grant_to_owner_of(draft, link.table, fill("{sync}(), {settle}()", words))};
}

std::string relink_function(const Draft& draft, const Parent& parent) {
  std::string handovers;
  for (const Link& link : parent.links) {
    if (link.expanded) {
      handovers += statement("handover", words_of(parent, link)) + "\n";
    }
  }
  const Words words{{"handovers", handovers},
                    {"uuid_writes", sql_boolean(draft.state.uuid_writes)}};
  return define_function(draft, "relink", words_of(parent) + words, draft.state.search_path);
}

}  // namespace

std::string creation_time(const Parent& parent, std::string_view row) {
  std::string column = std::string(row) + "." + quote(parent.created_at);
  if (parent.time_zone.empty()) {
    return column;
  }
  // Without the colon, CET is the abbreviation for a fixed offset, and not the zone with a summer.
  const bool may_be_abbreviation = parent.time_zone.find('/') == std::string::npos;
  return "(" + column + "::timestamp AT TIME ZONE " +
         literal((may_be_abbreviation ? ":" : "") + parent.time_zone) + ")";
}

std::string fresh_id(Target kind) {
  return kind == Target::v4 ? "gen_random_uuid()" : statement("increasing_v7");
}

std::string old_millisecond(const State& state, const Parent& parent, std::string_view row) {
  return if_dated(parent, row, "{millisecond}", std::to_string(state.undated_time) + "::bigint");
}

std::string old_id(const State& state, const Parent& parent, std::string_view row) {
  if (state.undated_time == 0) {
    return new_id(state, parent, row);
  }
  return fill("coalesce((SELECT o.id FROM {order} o WHERE o.key = {row}.{key}), {v7_at})",
              words_of(parent) + Words{{"row", std::string(row)},
                                       {"millisecond", old_millisecond(state, parent, row)}});
}

std::string largest_of(const std::string& type) {
  static const Words largest{
      {"smallint", "32767"}, {"integer", "2147483647"}, {"bigint", "9223372036854775807"}};
  const auto found = largest.find(type);
  return found == largest.end() ? "" : found->second;
}

Words conversion_words(Target kind, const Conversion& conversion, std::string_view row) {
  const std::string forward = kind == Target::bigint ? "to_bigint" : "to_uuid";
  const std::string backward =
      kind == Target::bigint ? "from_bigint" : "from_uuid_as_" + conversion.spelling;
  const std::string prefix = std::string(row) + ".";
  Words words =
      words_of(conversion) + Words{{"value", prefix + quote(conversion.column)},
                                   {"largest", largest_of(conversion.type)},
                                   {"name", literal(shown(conversion.table, conversion.column))},
                                   {"twin_name", literal(shown(conversion.table, conversion.twin))},
                                   {"key_name", literal(shown(conversion.column))},
                                   {"type_name", literal(conversion.type)}};
  words["forward"] = statement(forward, words);
  words["backward"] = statement(backward, words);
  words["twin_forward"] = statement(forward, {{"value", prefix + quote(conversion.twin)}});
  return words;
}

std::string mint_function(const Draft& draft, const Parent& parent, bool order_is_ready) {
  const State& state = draft.state;
  // Only a foreign key can keep a twin right while its parent's id changes.
  const bool frozen = !std::ranges::all_of(parent.links, &Link::enforced);
  const std::string message = shown(parent.table, parent.id) +
                              " cannot change while rows without a foreign key refer to it";
  const bool waits = state.undated_time != 0 && !order_is_ready;
  const Words words{{"frozen", sql_boolean(frozen)},
                    {"frozen_message", literal(message)},
                    {"new_id", new_id(state, parent, "NEW")},
                    {"late_id", waits ? "NULL" : old_id(state, parent, "NEW")}};
  return define_function(draft, "mint", words_of(parent) + words);
}

Strings trigger_functions(const Draft& draft, const Parent& parent) {
  Strings statements{mint_function(draft, parent)};
  for (const Link& link : parent.links) {
    if (link.expanded) {
      append(statements, link_functions(draft, parent, link));
    }
  }
  if (!parent.links.empty()) {
    statements.push_back(relink_function(draft, parent));
  }
  return statements;
}

std::string convert_function(const Draft& draft, const Conversion& conversion) {
  const Words words = conversion_words(draft.state.kind, conversion, "NEW");
  return define_function(draft, "convert", words, system_path,
                         draft.state.swapped ? "convert_back" : "convert") +
         grant_to_owner_of(draft, conversion.table, words.at("convert") + "()");
}

Strings create_mint_trigger(const Draft& draft, const Parent& parent) {
  const bool dated = draft.state.kind == Target::v7 && !parent.created_at.empty();
  const std::string time =
      dated ? " AND " + statement("names_time", {{"created_at", quote(parent.created_at)}}) : "";
  return {mint_function(draft, parent),
          statement("mint_trigger", words_of(parent) + Words{{"and_names_time", time}})};
}

Strings create_link_triggers(const Draft& draft, const Parent& parent, const Link& link) {
  Words words = words_of(parent, link) +
                Words{{"timing", timing_clause(link.timing)},
                      {"early_chance", has_late_trigger(link) ? "'first'" : "'last'"}};
  Strings statements = link_functions(draft, parent, link);
  for (const TableName& table : draft.catalog.trigger_holders(link.table)) {
    words["child"] = quote(table);
    statements.push_back(statement("link_triggers", words));
    if (has_late_trigger(link)) {
      statements.push_back(statement("late_link_trigger", words));
    }
  }
  return statements;
}

Strings replace_relink_trigger(const Draft& draft, const Parent& parent) {
  Strings statements = drop_functions(words_of(parent), {"relink"});
  if (!parent.links.empty()) {
    const bool at_once = std::ranges::all_of(
        parent.links, [](const Link& link) { return link.timing == Timing::immediate; });
    const Words words{{"timing", timing_clause(at_once ? Timing::immediate : Timing::deferred)}};
    append(statements,
           {relink_function(draft, parent), statement("relink_trigger", words_of(parent) + words)});
  }
  return statements;
}

Strings create_map(const Draft& draft, const Parent& parent) {
  const Words words = words_of(parent) + draft.private_table(map_table(parent)) +
                      Words{{"key_type", draft.catalog.column(parent.table, parent.key).type}};
  return {define_function(draft, "remember", words), statement("create_map", words)};
}

Strings drop_functions(const Words& words, const Strings& functions) {
  return each(functions, [&](const std::string& function) {
    return "DROP FUNCTION IF EXISTS " + words.at(function) + "() CASCADE";
  });
}

}  // namespace idmill::db::migrate::postgresql
