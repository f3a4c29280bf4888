#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "db/migrate/postgresql/definition.hpp"
#include "db/migrate/postgresql/object_names.hpp"
#include "db/migrate/postgresql/rekey/triggers.hpp"
#include "db/migrate/postgresql/retype/conversions.hpp"
#include "db/migrate/postgresql/sql.hpp"
#include "db/migrate/survey/columns.hpp"
#include "db/schema/dependents.hpp"
#include "db/sql/lexer.hpp"

namespace idmill::db::migrate::postgresql {

namespace {

/// As in 'text'::character varying.
bool is_constant(const std::string& value) {
  const sql::Tokens tokens(value, sql::Dialect::postgresql);
  return tokens[0].kind == sql::Token::Kind::string && tokens[1] == "::" &&
         tokens.find("(") == tokens.size();
}

/// Empty if it is neither a UUID nor a ULID.
std::string uuid_of_constant(const Catalog& catalog, const std::string& value) {
  return catalog.session.scan("SELECT " + statement("to_uuid", {{"value", value}}))
      .at(0)
      .at(0)
      .text();
}

/// The default that a column's values take with them to the new type.
std::string converted_default(const Catalog& catalog, const Migration& migration,
                              const Conversion& conversion, const std::string& value) {
  if (migration.kind == Target::bigint || value.empty()) {
    return without_narrowing(value, conversion.type);
  }
  if (is_constant(value)) {
    return literal(uuid_of_constant(catalog, value)) + "::uuid";
  }
  // A default can hold no query, which is what reading a ULID takes.
  return conversion.spelling == "ulid" ? fresh_id(Target::v7) : "(" + value + ")::uuid";
}

/// The server prints a default with brackets and casts of its own.
Strings names_and_strings_in(const std::string& value) {
  Strings parts;
  bool in_cast = false;
  for (const sql::Token& token : sql::Tokens(value, sql::Dialect::postgresql)) {
    in_cast = token == "::" || (in_cast && token.is_name());
    if (!in_cast && token.kind != sql::Token::Kind::symbol) {
      parts.emplace_back(token.text);
    }
  }
  return parts;
}

/// The keys that a column may refer to: by its foreign keys or, if it has none, any that changes.
std::vector<const Conversion*> keys_behind(const Catalog& catalog, const Migration& migration,
                                           const Conversion& link) {
  const Column& column = catalog.column(link.table, link.column);
  std::vector<const Conversion*> keys;
  for (const Conversion& other : migration.retype().conversions) {
    const Column* key = &catalog.column(other.table, other.column);
    const bool may_be_parent =
        column.parents.empty() && column.primary == 0 && key->primary != 0 && key->parents.empty();
    if (may_be_parent || contains(column.parents, key)) {
      keys.push_back(&other);
    }
  }
  return keys;
}

/// Those of the column, and of its copies in the tables below.
Strings defaults_of(const Column& column) {
  Strings values = each(schema::copies_of(column), &Column::default_value);
  std::erase(values, "");
  return values;
}

bool is_fixed_value(const std::string& value) { return value.find('(') == std::string::npos; }

}  // namespace

// A key's sequence or function also numbers the rows for which an ORM sends a NULL twin, and a NULL
// key was an error before.
std::string mark_of_absence(const Catalog& catalog, const Conversion& conversion) {
  const Column& column = catalog.column(conversion.table, conversion.column);
  const Strings defaults = defaults_of(column);
  const bool has_fixed_default = !defaults.empty() && std::ranges::all_of(defaults, is_fixed_value);
  if (conversion.in_place || (column.primary != 0 && !has_fixed_default)) {
    return {};
  }
  const std::string largest = largest_of(conversion.type);
  return literal(largest.empty() ? "~" : "-" + largest);
}

std::string next_default(const Catalog& catalog, const Migration& migration,
                         const Conversion& conversion, const Column& column) {
  const std::string& now = column.default_value;
  if (!migration.is_swapped()) {
    return converted_default(catalog, migration, conversion, now);
  }
  const std::string made =
      converted_default(catalog, migration, conversion, conversion.default_value);
  const bool is_our_v7 =
      made == fresh_id(Target::v7) && contains(names_and_strings_in(now), "'idmill.last_tick'");
  if (now == made || is_our_v7 ||
      (migration.kind == Target::uuid && names_and_strings_in(now) == names_and_strings_in(made))) {
    return conversion.default_value;
  }
  return migration.kind == Target::bigint || now.empty() ? now : "(" + now + ")::text";
}

Strings obstacles_to_uuid(const Catalog& catalog, const Migration& migration,
                          const Conversion& conversion) {
  const Column& column = catalog.column(conversion.table, conversion.column);
  const std::string name = shown(conversion.table, conversion.column);
  if (const std::string domain = schema::domain_with_rules(catalog.connection, column);
      !domain.empty()) {
    return {name + " would lose the rules of the domain " + domain +
            ": put them on the column, and give it the plain type"};
  }
  for (const Column* copy : schema::copies_of(column)) {
    const std::string& value = copy->default_value;
    const bool is_link = !keys_behind(catalog, migration, conversion).empty();
    if (is_constant(value) ? uuid_of_constant(catalog, value).empty()
                           : !value.empty() && is_link && conversion.spelling == "ulid") {
      return {
          fmt::format("the default of {}, {}, cannot be turned into a uuid: drop it", name, value)};
    }
  }
  return {};
}

Bindings conversion_bindings(Target kind, const Conversion& conversion, std::string_view row) {
  // By Conversion::spelling.
  static const std::map<std::string, std::string_view> ways_back{{"", "from_bigint"},
                                                                 {"uuid", "from_uuid_as_uuid"},
                                                                 {"hex", "from_uuid_as_hex"},
                                                                 {"ulid", "from_uuid_as_ulid"}};
  const std::string_view forward = kind == Target::bigint ? "to_bigint" : "to_uuid";
  const std::string prefix = std::string(row) + ".";
  Bindings bindings = bindings_of(conversion) +
                      Bindings{{"value", prefix + quote(conversion.column)},
                               {"largest", largest_of(conversion.type)},
                               {"name", literal(shown(conversion.table, conversion.column))},
                               {"twin_name", literal(shown(conversion.table, conversion.twin))},
                               {"twin_literal", literal(conversion.twin)},
                               {"old_literal", literal(conversion.column)},
                               {"key_name", literal(shown(conversion.column))},
                               {"type_name", literal(conversion.type)}};
  bindings["forward"] = statement(forward, bindings);
  bindings["backward"] = statement(ways_back.at(conversion.spelling), bindings);
  bindings["twin_forward"] = statement(forward, {{"value", prefix + quote(conversion.twin)}});
  return bindings;
}

std::string convert_function(const Draft& draft, const Conversion& conversion) {
  Bindings bindings = conversion_bindings(draft.migration.kind, conversion, "NEW");
  // The old column of a link must spell an id as its parent's does, or `rollback` would part them.
  if (draft.migration.is_swapped() && draft.migration.kind == Target::uuid) {
    for (const Conversion* key : keys_behind(draft.catalog, draft.migration, conversion)) {
      bindings["backward"] =
          statement("as_parent_spells", bindings + Bindings{{"parent", quote(key->table)},
                                                            {"key", quote(key->column)},
                                                            {"key_twin", quote(key->twin)}});
    }
  }
  const std::string mark = mark_of_absence(draft.catalog, conversion);
  bindings["absent"] = mark.empty() ? "NULL" : mark;
  return define_function(draft, "convert",
                         draft.migration.is_swapped() ? "convert_back_body" : "convert_body",
                         bindings) +
         grant_to_owner_of(draft, conversion.table, bindings.at("convert") + "()");
}

Strings value_proofs(const Catalog& catalog, const Migration& migration,
                     const Conversion& conversion) {
  if (migration.kind != Target::uuid) {
    return {};
  }
  const Bindings bindings = conversion_bindings(migration.kind, conversion, "c");
  const Twins twins = migration.twins_in(conversion.table);
  const Column& column = catalog.column(conversion.table, conversion.column);
  Strings queries{statement("unconvertible", bindings)};
  for (const Index& index : column.table->indexes) {
    if (!index.unique || index.partial || !contains(index.columns, &column) ||
        contains(index.columns, nullptr)) {
      continue;
    }
    std::string others;
    for (const Column* other : index.columns) {
      const std::string value = "c." + other->sql;
      others +=
          ", " + (twins.contains(other->name) ? statement("to_uuid", {{"value", value}}) : value);
    }
    add_once(queries, statement("collisions", bindings + Bindings{{"others", others}}));
  }
  return queries;
}

Strings add_conversion(const Catalog& catalog, Migration& migration, const Column& column) {
  const std::string twin = free_name(migration, *column.table, column.name);
  Conversion& conversion = migration.retype().conversions.emplace_back(
      Conversion{column.table->table_name(), column.name, twin, column.type, column.default_value});
  const std::string name = shown(conversion.table, column.name);
  if (column.generated) {
    return {name + " is generated"};
  }
  if (migration.kind == Target::bigint) {
    for (const schema::Counter& counter : catalog.schema.counters) {
      if (counter.column == &column) {
        const SequenceBounds bounds = catalog.bounds_of(counter);
        conversion.sequence_type = bounds.type;
        conversion.sequence_capped =
            bounds.most == largest_of(column.type) && bounds.most != largest_of(bounds.type);
      }
    }
    return is_plain_integer(column) ? Strings() : Strings{not_an_integer(column)};
  }
  if (column.holds != schema::Holds::text) {
    return {name + " is " + column.type + ", not text"};
  }
  // An empty link is spelled as the column before it, which is its key or another link.
  const Rows first = catalog.session.scan(
      statement("spelling", {{"child", column.table->sql}, {"value", "c." + column.sql}}));
  const std::map<std::size_t, std::string> by_length{{26, "ulid"}, {32, "hex"}};
  const auto guess = by_length.find(column.max_length);
  conversion.spelling = guess == by_length.end() ? "uuid" : guess->second;
  if (!first.empty()) {
    conversion.spelling = first[0][0].text();
  } else if ((!column.parents.empty() || column.primary == 0) &&
             migration.retype().conversions.size() > 1) {
    conversion.spelling = std::prev(migration.retype().conversions.end(), 2)->spelling;
  }
  Strings reasons;
  for (const std::string& query : value_proofs(catalog, migration, conversion)) {
    append(reasons,
           each(catalog.session.scan(query), [](const Row& row) { return row[0].text(); }));
  }
  return reasons;
}

}  // namespace idmill::db::migrate::postgresql
