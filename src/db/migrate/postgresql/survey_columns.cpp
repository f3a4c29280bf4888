#include <algorithm>

#include "db/migrate/postgresql/loose_links.hpp"
#include "db/migrate/postgresql/object_names.hpp"
#include "db/migrate/postgresql/sql.hpp"
#include "db/migrate/postgresql/steps.hpp"
#include "db/migrate/postgresql/survey.hpp"
#include "db/migrate/postgresql/triggers.hpp"

namespace idmill::db::migrate::postgresql {
namespace {

bool is_taken(const State& state, const Table& table, const std::string& name) {
  return table.find(name) != nullptr ||
         contains(each(state.twins_in(table.table_name()), &Words::value_type::second), name);
}

std::string free_name(const State& state, const Table& table, const std::string& stem) {
  int attempt = 1;
  while (is_taken(state, table, temporary_name(stem, attempt))) {
    ++attempt;
  }
  return temporary_name(stem, attempt);
}

/// A name that another table has would make a join's unqualified use of it ambiguous.
bool is_in_use(const Catalog& catalog, const std::string& name) {
  return std::ranges::any_of(catalog.schema.tables, [&](const auto& entry) {
    return entry.second.find(name) && !is_map(entry.second);
  });
}

/// Reads a count and the first key from a query about the parent's rows.
Strings rows_at_fault(Session& session, const Parent& parent, const std::string& sql,
                      const std::string& fault) {
  const Row row = session.scan(sql).at(0);
  if (row[0].integer() == 0) {
    return {};
  }
  return {fault + " (" + row[0].text() + " found; the first has " + shown(parent.key) + " " +
          row[1].text() + ")"};
}

Strings survey_id(const Catalog& catalog, const State& state, Parent& parent) {
  Session& session = catalog.session;
  const Options& options = session.options();
  const Table& table = catalog.table(parent.table);
  parent.id = column_name(session, table, options.column.value_or("uid"));
  if (parent.id.empty() || parent.id.size() > 63) {
    refuse(Code::bad_option, "--column needs a name of 1 to 63 bytes");
  }
  parent.adopted = options.adopt;
  if (state.keep_names && !options.column && !options.adopt && is_in_use(catalog, parent.id)) {
    parent.id = free_name(state, table, parent.id);
  }
  const std::string name = shown(parent.table, parent.id);
  if (!parent.adopted) {
    return is_taken(state, table, parent.id)
               ? Strings{name + " exists: choose another --column, or use it with --adopt"}
               : Strings();
  }
  const Column* column = table.find(parent.id);
  if (!column || column->type != "uuid" || column->generated) {
    return {"--adopt needs " + name + " to be an existing uuid column that is not generated"};
  }
  parent.id_was_not_null = !column->nullable;
  return rows_at_fault(session, parent, statement("repeated_ids", words_of(parent)),
                       name + " has repeated values");
}

Strings survey_time(const Catalog& catalog, const State& state, Parent& parent) {
  Session& session = catalog.session;
  const Options& options = session.options();
  const Table& table = catalog.table(parent.table);
  const Column* column =
      options.created_at ? table.find(column_name(session, table, *options.created_at)) : nullptr;
  parent.created_at = column ? column->name : "";
  if (!column || state.kind != Target::v7) {
    return {};
  }
  const std::string name = shown(parent.table, column->name);
  if (column->generated) {
    return {name + " is generated, so a trigger cannot read it"};
  }
  if (column->base_type == "timestamp" || column->base_type == "date") {
    if (!options.time_zone) {
      // No reason to pass the table over: the command lacks a word.
      refuse(Code::bad_option,
             name + " is a " + column->type + ": say which zone it is in, such as --time-zone UTC");
    }
    parent.time_zone = zone_name(session, *options.time_zone);
  } else if (column->base_type != "timestamptz") {
    return {name + " is " + column->type + ", not a timestamp or a date"};
  }
  const Words words{{"time", creation_time(parent, "c")},
                    {"without_id", parent.adopted ? "c." + quote(parent.id) + " IS NULL" : "true"}};
  return rows_at_fault(session, parent, statement("times_out_of_range", words_of(parent) + words),
                       name + " has times that a v7 cannot hold, before 1970 or after 10889: " +
                           "mend them, or leave out --created-at");
}

std::string not_an_integer(const Column& column) {
  return shown(column.table->table_name(), column.name) + " is " + column.type +
         ", not smallint, integer or bigint";
}

}  // namespace

Strings add_parent(const Catalog& catalog, State& state, const Column& key) {
  Parent parent{.table = key.table->table_name(),
                .key = key.name,
                .key_constraint = key.table->primary_index()->name};
  Strings reasons = survey_id(catalog, state, parent);
  if (reasons.empty()) {
    reasons = survey_time(catalog, state, parent);
  }
  state.parents.push_back(parent);
  return reasons;
}

Strings add_link(const Catalog& catalog, State& state, Parent& parent, Link link) {
  const std::string name = shown(link.table, link.column);
  const Column& column = catalog.column(link.table, link.column);
  const Words twins = state.twins_in(link.table);
  const bool shared = twins.contains(link.column);
  link.type = column.type;
  link.not_null = !column.nullable;
  // Where NULL is allowed, a twin that is NULL could mean either that or the default.
  const std::string number = column.default_value.substr(0, column.default_value.find("::"));
  if (link.not_null && link.type_column.empty() &&
      number.find_first_not_of("0123456789-'()") == std::string::npos) {
    link.default_value = column.default_value;
  }
  link.twin = shared ? twins.at(link.column) : twin_name(link.column, parent.key, parent.id);
  if (!shared && state.keep_names &&
      (is_taken(state, *column.table, link.twin) || is_in_use(catalog, link.twin))) {
    link.twin = free_name(state, *column.table, link.column);
  }
  const bool taken = !shared && is_taken(state, *column.table, link.twin);
  parent.links.push_back(link);
  if (largest_of(column.type).empty()) {
    return {not_an_integer(column)};
  }
  if (column.default_value != link.default_value || column.generated ||
      column.identity != schema::Identity::none) {
    return {name + " has a default or is generated, so a row that gives only its UUID would get " +
            "another parent's integer"};
  }
  if (taken) {
    return {"the twin of " + name + " would be " + shown(link.twin) +
            ", and that name is taken: choose another --column, or give --keep-names"};
  }
  return {};
}

Strings add_conversion(const Catalog& catalog, State& state, const Column& column) {
  Session& session = catalog.session;
  const std::string twin = free_name(state, *column.table, column.name);
  Conversion& conversion = state.conversions.emplace_back(
      Conversion{column.table->table_name(), column.name, twin, column.type, column.default_value});
  const std::string name = shown(conversion.table, column.name);
  if (column.generated) {
    return {name + " is generated"};
  }
  if (state.kind == Target::bigint) {
    for (const schema::Counter& counter : catalog.schema.counters) {
      if (counter.column == &column) {
        conversion.sequence_type = session.read_value("sequence_type", {counter.sequence}).text();
      }
    }
    return largest_of(column.type).empty() ? Strings{not_an_integer(column)} : Strings();
  }
  if (column.holds != schema::Holds::text) {
    return {name + " is " + column.type + ", not text"};
  }
  // An empty link is spelled as the column before it, which is its key or another link.
  const Rows first = session.scan(
      statement("spelling", {{"child", column.table->sql}, {"value", "c." + column.sql}}));
  const Words by_length{{"26", "ulid"}, {"32", "hex"}};
  const auto guess = by_length.find(std::to_string(column.max_length));
  conversion.spelling = guess == by_length.end() ? "uuid" : guess->second;
  if (!first.empty()) {
    conversion.spelling = first[0][0].text();
  } else if (!column.parents.empty() && state.conversions.size() > 1) {
    conversion.spelling = std::prev(state.conversions.end(), 2)->spelling;
  }
  Strings reasons;
  for (const std::string& query : value_proofs(catalog, state, conversion)) {
    append(reasons, each(session.scan(query), [](const Row& row) { return row[0].text(); }));
  }
  return reasons;
}

}  // namespace idmill::db::migrate::postgresql
