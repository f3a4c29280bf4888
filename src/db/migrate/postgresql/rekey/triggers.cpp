#include "db/migrate/postgresql/rekey/triggers.hpp"

#include <algorithm>

#include "db/migrate/postgresql/object_names.hpp"
#include "db/migrate/postgresql/rekey/old_writes.hpp"
#include "db/migrate/postgresql/sql.hpp"

namespace idmill::db::migrate::postgresql {
namespace {

/// An odd creation time must not fail the application's write.
std::string if_dated(const Parent& parent, std::string_view row, std::string_view dated,
                     const std::string& otherwise) {
  if (parent.created_at.empty()) {
    return otherwise;
  }
  Bindings bindings{{"time", creation_time(parent, row)}, {"otherwise", otherwise}};
  bindings["millisecond"] = statement("millisecond_of", bindings);
  return fill("CASE WHEN {time_fits} THEN " + std::string(dated) + " ELSE {otherwise} END",
              bindings);
}

std::string new_id_as_text(const Migration& migration, const Parent& parent, std::string_view row) {
  return migration.kind == Target::v4
             ? "gen_random_uuid()::text"
             : if_dated(parent, row, "{v7_at_as_text}", statement("increasing_v7_as_text"));
}

Bindings polymorphic_bindings(const Migration& migration, const Link& link, const Bindings& names) {
  if (link.type_column.empty()) {
    return {{"other_types", ""}, {"or_retyped", ""}, {"and_our_type", ""}};
  }
  Strings followed;
  for (const Parent& parent : migration.rekey().parents) {
    for (const Link& other : parent.links) {
      if (other.table == link.table && other.column == link.column) {
        followed.push_back(other.type_value);
      }
    }
  }
  const Bindings bindings = names + Bindings{{"type", quote(link.type_column)},
                                             {"type_value", literal(link.type_value)},
                                             {"followed_types", literals(followed)}};
  return {{"other_types", "\n" + statement("other_types", bindings)},
          {"or_retyped", " OR " + statement("retyped", bindings)},
          {"and_our_type", fill(" AND NEW.{type}::text = {type_value}", bindings)}};
}

Strings link_functions(const Draft& draft, const Parent& parent, const Link& link) {
  const std::string twin = shown(link.table, link.twin);
  const std::string table = shown(parent.table);
  Bindings bindings =
      bindings_of(parent, link) +
      Bindings{
          {"uuid_writes", sql_boolean(draft.migration.rekey().uuid_writes)},
          {"largest", largest_of(link.type)},
          {"no_parent", literal(twin + " refers to no row of " + table)},
          {"disagreement", literal(shown(link.table, link.column) + " and " + shown(link.twin) +
                                   " refer to different rows of " + table)}};
  bindings["filler"] = link.not_null ? statement("negative_filler", bindings) : "NULL::bigint";
  bindings["default"] = link.default_value;
  bindings["defaulted"] =
      link.default_value.empty() ? "" : "\n" + statement("default_gives_way", bindings);
  bindings =
      bindings + polymorphic_bindings(draft.migration, link, bindings) + write_notes(draft, link);
  return {define_function(draft, "sync", "sync_body", bindings),
          define_function(draft, "settle", "settle_body", bindings,
                          draft.migration.postgresql.search_path) +
              grant_to_owner_of(draft, link.table, fill("{sync}(), {settle}()", bindings))};
}

std::string relink_function(const Draft& draft, const Parent& parent) {
  std::string handovers;
  for (const Link& link : parent.links) {
    if (link.expanded) {
      handovers += statement("handover", bindings_of(parent, link)) + "\n";
    }
  }
  const Bindings bindings{{"handovers", handovers},
                          {"uuid_writes", sql_boolean(draft.migration.rekey().uuid_writes)}};
  return define_function(draft, "relink", "relink_body", bindings_of(parent) + bindings,
                         draft.migration.postgresql.search_path);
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

std::string old_millisecond(const Migration& migration, const Parent& parent,
                            std::string_view row) {
  return if_dated(parent, row, "{millisecond}",
                  std::to_string(migration.rekey().undated_time) + "::bigint");
}

std::string old_id(const Migration& migration, const Parent& parent, std::string_view row) {
  if (migration.rekey().undated_time == 0) {
    return "(" + new_id_as_text(migration, parent, row) + ")::uuid";
  }
  return fill(
      "coalesce((SELECT o.id FROM {order} o WHERE o.key = {row}.{key}), {v7_at})",
      bindings_of(parent) + Bindings{{"row", std::string(row)},
                                     {"millisecond", old_millisecond(migration, parent, row)}});
}

std::string mint_function(const Draft& draft, const Parent& parent, bool order_is_ready) {
  const Migration& migration = draft.migration;
  // Only a foreign key can keep a twin right while its parent's id changes.
  const bool frozen = !std::ranges::all_of(parent.links, &Link::enforced);
  const std::string message = shown(parent.table, parent.id) +
                              " cannot change while rows without a foreign key refer to it";
  const bool waits = migration.rekey().undated_time != 0 && !order_is_ready;
  const Bindings bindings{{"frozen", sql_boolean(frozen)},
                          {"frozen_message", literal(message)},
                          {"new_id_as_text", new_id_as_text(migration, parent, "NEW")},
                          {"late_id", waits ? "NULL" : old_id(migration, parent, "NEW")}};
  return define_function(draft, "mint", "mint_body",
                         bindings_of(parent) + bindings + write_notes(draft, parent));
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

Strings create_mint_trigger(const Draft& draft, const Parent& parent) {
  const bool dated = draft.migration.kind == Target::v7 && !parent.created_at.empty();
  const std::string time =
      dated ? " AND " + statement("names_time", {{"created_at", quote(parent.created_at)}}) : "";
  return {mint_function(draft, parent),
          statement("mint_trigger",
                    bindings_of(parent) +
                        Bindings{{"and_names_time", time},
                                 {"or_adopted", parent.adopted ? " IS NOT UNKNOWN" : ""}})};
}

Strings create_link_triggers(const Draft& draft, const Parent& parent, const Link& link) {
  Bindings bindings = bindings_of(parent, link) +
                      Bindings{{"timing", timing_clause(link.timing)},
                               {"early_chance", has_late_trigger(link) ? "'first'" : "'last'"}};
  Strings statements = link_functions(draft, parent, link);
  for (const TableName& table : draft.catalog.trigger_holders(link.table)) {
    bindings["child"] = quote(table);
    statements.push_back(statement("link_triggers", bindings));
    if (has_late_trigger(link)) {
      statements.push_back(statement("late_link_trigger", bindings));
    }
  }
  return statements;
}

Strings replace_relink_trigger(const Draft& draft, const Parent& parent) {
  Strings statements = drop_functions(bindings_of(parent), {"relink"});
  if (!parent.links.empty()) {
    const bool at_once = std::ranges::all_of(
        parent.links, [](const Link& link) { return link.timing == Timing::immediate; });
    const Bindings bindings{
        {"timing", timing_clause(at_once ? Timing::immediate : Timing::deferred)}};
    append(statements, {relink_function(draft, parent),
                        statement("relink_trigger", bindings_of(parent) + bindings)});
  }
  return statements;
}

Strings create_map(const Draft& draft, const Parent& parent) {
  const Bindings bindings =
      bindings_of(parent) + draft.private_table(map_table(parent)) +
      Bindings{{"key_type", draft.catalog.column(parent.table, parent.key).type}};
  return {define_function(draft, "remember", "remember_body", bindings),
          statement("create_map", bindings)};
}

}  // namespace idmill::db::migrate::postgresql
