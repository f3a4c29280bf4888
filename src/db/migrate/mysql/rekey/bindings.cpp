#include "db/migrate/mysql/rekey/bindings.hpp"

#include <algorithm>

#include "db/migrate/mysql/sql.hpp"
#include "storage/engines.hpp"

namespace idmill::db::migrate::mysql {
namespace {

/// That of the parent's UUID column, or else the one that --binary or `advise` gives.
Storage storage_of(const Catalog& catalog, const Parent& parent) {
  const detail::EngineFacts& facts = detail::facts_of(catalog.connection.engine());
  const Column* id = catalog.schema.find(parent.table, parent.id);
  const bool binary =
      id ? id->holds == schema::Holds::bytes
         : parent.binary || detail::mariadb_misorders_v7(catalog.connection.version().text);
  return binary ? facts.binary : facts.native;
}

/// A SIGNAL's message has at most 128 characters.
std::string message(const std::string& text) {
  constexpr std::size_t longest = 128;
  std::size_t size = std::min(text.size(), longest);
  while ((static_cast<unsigned char>(text[size]) & 0xc0U) == 0x80) {
    --size;
  }
  return literal(text.substr(0, size));
}

/// A regular expression for "column =" in a statement's text.
std::string assignment_pattern(const std::string& column) {
  return literal(R"((?i)(?<![\w$])\Q)" + column + R"(\E[`"]?\s*=)");
}

}  // namespace

std::string copy_name(const std::string& original) { return fit("idmill_of_" + original); }

std::string retired_name(const std::string& column) { return fit("idmill_old_" + column); }

bool is_replaced_integer(const Migration& migration, const Column& column) {
  return is_plain_integer(column) &&
         std::ranges::any_of(
             migration.replaced_in(column.table->table_name()), [&](const auto& pair) {
               return column.name == pair.first || column.name == retired_name(pair.first);
             });
}

TableName swap_procedure(const Migration& migration) {
  return own_object(migration.chosen.at(0), "_swap");
}

std::string fresh_id(Target kind) {
  return statement(kind == Target::v4 ? "fresh_v4" : "fresh_v7");
}

Bindings time_bindings(const Parent& parent, const std::string& row) {
  Bindings bindings{{"time", row + "." + quote(parent.created_at)},
                    {"zone", literal(parent.time_zone)}};
  bindings["utc"] =
      fill(parent.time_zone == "UTC" ? "{time}" : "CONVERT_TZ({time}, {zone}, '+00:00')", bindings);
  return bindings;
}

std::string millisecond_of(const Parent& parent, const std::string& row,
                           const std::string& otherwise) {
  if (parent.created_at.empty()) {
    return otherwise;
  }
  return fill(
      parent.time_zone.empty()
          ? "IFNULL({timestamp_millisecond}, {otherwise})"
          : "IFNULL(NULLIF(GREATEST({datetime_microsecond}, -1000) DIV 1000, -1), {otherwise})",
      time_bindings(parent, row) + Bindings{{"otherwise", otherwise}});
}

Bindings bindings_of(const Catalog& catalog, const Parent& parent) {
  const Storage storage = storage_of(catalog, parent);
  const Column* key = catalog.schema.find(parent.table, parent.key);
  // A key that is yet to be numbered reads as 0.
  const bool numbers = key != nullptr && key->identity != schema::Identity::none;
  return {
      {"parent", quote(parent.table.name)},
      {"is_numbered", numbers ? "NEW." + key->sql + " <> 0" : "TRUE"},
      {"key", quote(parent.key)},
      {"key_type", key ? key->type : "BIGINT"},
      {"key_name", literal(shown(parent.key))},
      {"id", quote(parent.id)},
      {"name", literal(shown(parent.table, parent.id))},
      {"type", detail::column_type(storage)},
      {"nil", detail::sql_literal(Uuid(), storage)},
      {"map", quote(map_table(parent).name)},
      {"map_id", quote(map_id(parent))},
      {"order", quote(order_table(parent).name)},
      {"table_digest", literal(digest(parent.table.name))},
      {"half_replaced", message("REPLACE must give the row's " + shown(parent.key) +
                                " too: links to " + shown(parent.table) + " have no foreign key")},
      {"fixed_id",
       message(shown(parent.table, parent.id) + " cannot change until the migration ends")}};
}

Bindings bindings_of(const Catalog& catalog, const Parent& parent, const Link& link,
                     const std::string& row) {
  Bindings bindings = bindings_of(catalog, parent);
  const std::string twin = shown(link.table, link.twin);
  const std::string number = default_of(link);
  const auto is_of_type = [&](const std::string& which) {
    return link.type_column.empty()
               ? "TRUE"
               : which + "." + quote(link.type_column) + " <=> " + literal(link.type_value);
  };
  const bool own = link.table == parent.table;
  bindings =
      bindings +
      Bindings{
          {"child", quote(link.table.name)},
          {"row", row},
          {"old", quote(link.column)},
          {"twin", quote(link.twin)},
          {"name", literal(twin)},
          {"key_name", literal(shown(link.column))},
          {"empty", link.not_null ? bindings.at("nil") : "NULL"},
          {"default", number.empty() ? "NULL" : number},
          {"filler", link.not_null && number.empty() ? "0" : "NULL"},
          {"is_ours", is_of_type(row)},
          {"was_ours", link.type_column.empty() ? "FALSE" : is_of_type("OLD")},
          {"same_type", link.type_column.empty() ? "TRUE"
                                                 : fill("NEW.{type} <=> OLD.{type}",
                                                        {{"type", quote(link.type_column)}})},
          {"own_key", quote(own ? parent.key : link.column)},
          {"own_id", quote(own ? parent.id : link.twin)},
          {"sets_old", assignment_pattern(link.column)},
          {"sets_twin", assignment_pattern(link.twin)},
          {"half_null",
           message("set both " + shown(link.column) + " and " + shown(link.twin) +
                   " to NULL, or name only one: reload a row before you save it again")},
          {"no_parent", message(twin + " refers to no row of " + shown(parent.table))},
          {"too_early", message(twin + " cannot be written without its integer before `verify`")},
          {"disagreement", message(shown(link.table, link.column) + " and " + shown(link.twin) +
                                   " refer to different rows of " + shown(parent.table))}};
  bindings["is_own_id"] = own ? fill("NEW.{twin} = NEW.{id}", bindings) : "FALSE";
  bindings["is_own_key"] =
      own ? fill("NEW.{old} = NEW.{key} AND {is_numbered}", bindings) : "FALSE";
  bindings["unchanged"] =
      fill(link.not_null ? "IF({row}.{twin} = {nil}, {placeholder}, {row}.{twin})" : "{row}.{twin}",
           bindings);
  return bindings;
}

std::string default_of(const Link& link) {
  std::string number = link.default_value;
  std::erase_if(number, [](char c) { return c != '-' && (c < '0' || c > '9'); });
  return number;
}

bool needs_filler(const Catalog& catalog, const Link& link) {
  return catalog.session.is_mariadb() && link.not_null && link.default_value.empty() &&
         link.timing != Timing::never;
}

bool has_filler(const Catalog& catalog, const Link& link) {
  const Column* column = catalog.schema.find(link.table, link.column);
  return needs_filler(catalog, link) && column != nullptr && !column->default_value.empty() &&
         column->default_value.find_first_not_of('0') == std::string::npos;
}

}  // namespace idmill::db::migrate::mysql
