#include "db/migrate/survey.hpp"

#include <algorithm>

#include "db/migrate/catalog.hpp"
#include "db/migrate/object_names.hpp"
#include "db/migrate/triggers.hpp"

namespace idmill::db::migrate {
namespace {

bool is_integer(const Column& column) {
  return column.type == "bigint" || column.type == "integer" || column.type == "smallint";
}

/// The parts of a name as SQL reads it. None when it is malformed.
Strings name_parts(Session& session, const std::string& spelling) {
  try {
    return session.read_list("name_parts", {spelling});
  } catch (const DatabaseError& error) {
    if (error.sqlstate() != "22023") {
      throw;
    }
    return {};
  }
}

/// As SQL reads the spelling; or as it stands, when only that can be meant.
std::string column_name(Session& session, const Table& table, const std::string& spelling) {
  const Strings parts = name_parts(session, spelling);
  const bool as_sql = parts.size() == 1 && (find_column(session, table, parts[0]) ||
                                            !find_column(session, table, spelling));
  return as_sql ? parts[0] : spelling;
}

std::string zone_name(Session& session, const std::string& spelling) {
  const Value name = session.read_value("time_zone", {spelling});
  if (name.is_null()) {
    refuse("--time-zone: the server has no zone named " + spelling +
           "; give a name such as UTC or Europe/Madrid");
  }
  return name.text();
}

Link named_link(Session& session, const std::string& spelling) {
  Strings parts = name_parts(session, spelling);
  if (parts.size() < 2) {
    refuse("--references takes TABLE.COLUMN, not " + spelling);
  }
  const std::string column = parts.back();
  parts.pop_back();
  std::ranges::transform(parts, parts.begin(), [](const auto& part) { return shown(part); });
  return {.table = find_table(session, join(parts, ".")), .column = column};
}

void describe_parent(Session& session, State& state) {
  const Options& options = session.options();
  const std::string headline = "cannot migrate " + state.parent.shown();
  refuse_if_any(headline, session.read_list("table_refusals", {state.parent.sql()}));
  if (facts_of(session, state.parent).partitioned) {
    refuse(headline, {"it is partitioned, so no index can make a new column unique"});
  }
  const Strings keys = session.read_list("primary_key_columns", {state.parent.sql()});
  if (keys.size() != 1) {
    refuse(headline, {keys.empty() ? "it has no primary key"
                                   : "its primary key is composite: " + join(keys, ", ")});
  }
  state.key = keys[0];
  if (const Column key = column_of(session, state.parent, state.key); !is_integer(key)) {
    refuse(headline, {"its primary key is " + key.type + ", not smallint, integer or bigint"});
  }
  state.id = column_name(session, state.parent, options.column.value_or("uid"));
  if (state.id.empty() || state.id.size() > 63) {
    refuse("--column needs a name of 1 to 63 bytes");
  }
  state.key_constraint = primary_key_of(session, state).name;
  state.kind = options.kind.value_or(Kind::v7);
  state.adopted = options.adopt;
  state.search_path = session.user_path();
  if (options.created_at) {
    state.created_at = column_name(session, state.parent, *options.created_at);
  }
}

/// Reads a count and the first key from a query about the parent's rows.
Strings rows_at_fault(Session& session, const State& state, const std::string& sql,
                      const std::string& fault) {
  const Row row = session.scan(sql).at(0);
  if (row[0].integer() == 0) {
    return {};
  }
  return {fault + " (" + row[0].text() + " found; the first has " + shown(state.key) + " " +
          row[1].text() + ")"};
}

Strings survey_id(Session& session, State& state) {
  const std::string name = state.parent.shown(state.id);
  const auto column = find_column(session, state.parent, state.id);
  if (!state.adopted) {
    return column ? Strings{name + " exists: choose another --column, or use it with --adopt"}
                  : Strings();
  }
  if (!column || column->type != "uuid" || column->generated) {
    return {"--adopt needs " + name + " to be an existing uuid column that is not generated"};
  }
  state.id_was_not_null = column->not_null;
  return rows_at_fault(session, state, statement("repeated_ids", words_of(state)),
                       name + " has repeated values");
}

Strings survey_time(Session& session, State& state) {
  if (state.created_at.empty()) {
    return {};
  }
  const std::string name = state.parent.shown(state.created_at);
  const Column column = column_of(session, state.parent, state.created_at);
  if (state.kind != Kind::v7) {
    return {};
  }
  if (column.generated) {
    return {name + " is generated, so a trigger cannot read it"};
  }
  const auto& zone = session.options().time_zone;
  if (column.type == "timestamp without time zone" || column.type == "date") {
    if (!zone) {
      return {name + " is a " + column.type + ": say which zone it is in, such as --time-zone UTC"};
    }
    state.time_zone = zone_name(session, *zone);
  } else if (column.type != "timestamp with time zone") {
    return {name + " is " + column.type + ", not a timestamp or a date"};
  }
  const Words words{{"time", creation_time(state, "c")},
                    {"without_id", state.adopted ? "c." + quote(state.id) + " IS NULL" : "true"}};
  return rows_at_fault(session, state, statement("times_out_of_range", words_of(state) + words),
                       name + " has times that a v7 cannot hold, before 1970 or after 10889: " +
                           "mend them, or leave out --created-at");
}

Strings add_link(Session& session, State& state, Link link) {
  const std::string name = link.table.shown(link.column);
  const Column column = column_of(session, link.table, link.column);
  link.twin = twin_name(link.column, state.key, state.id);
  link.type = column.type;
  link.not_null = column.not_null;

  const Strings taken = state.uuids_in(link.table);
  state.links.push_back(link);
  if (link.table == state.parent && link.column == state.key) {
    return {name + " is the key itself"};
  }
  if (!is_integer(column)) {
    return {name + " is " + column.type + ", not smallint, integer or bigint"};
  }
  if (column.has_default) {
    return {name + " has a default or is generated, so a row that gives only its UUID would get " +
            "another parent's integer"};
  }
  if (find_column(session, link.table, link.twin) || std::ranges::count(taken, link.twin) > 0) {
    return {"the twin of " + name + " would be " + shown(link.twin) +
            ", and that name is taken: choose another --column"};
  }
  return {};
}

Strings survey_links(Session& session, State& state) {
  Strings reasons;
  const std::vector<ForeignKey> keys = integer_foreign_keys(session, state);
  for (const ForeignKey& key : keys) {
    const auto same_column = [&](const ForeignKey& other) {
      return other.table == key.table && other.column == key.column;
    };
    if (&*std::ranges::find_if(keys, same_column) != &key) {
      reasons.push_back("foreign key " + shown(key.name) + " repeats another on " +
                        key.table.shown(key.column) + ": drop one");
    } else if (!state.find_link(key.table, key.column)) {
      append(reasons, add_link(session, state,
                               {.table = key.table, .column = key.column, .timing = key.timing}));
    }
  }
  for (const std::string& spelling : session.options().references) {
    const Link link = named_link(session, spelling);
    if (!state.find_link(link.table, link.column)) {
      append(reasons, add_link(session, state, link));
    }
  }
  return reasons;
}

/// The tables' owner when they have one, so that a superuser's run leaves nothing privileged
/// behind.
std::string choose_owner(Session& session, const State& state) {
  const std::string owner = facts_of(session, state.parent).owner;
  const bool shared = std::ranges::all_of(
      state.tables(), [&](const Table& table) { return facts_of(session, table).owner == owner; });
  return shared ? owner : session.connection().query_value("SELECT current_user").text();
}

}  // namespace

void survey(Migration& migration) {
  Session& session = migration.session;
  State& state = migration.state;
  Strings reasons;
  if (state.stage == Stage::absent) {
    describe_parent(session, state);
    reasons = survey_id(session, state);
    if (reasons.empty()) {
      reasons = survey_time(session, state);
    }
  }
  append(reasons, key_refusals(session, state));
  append(reasons, survey_links(session, state));
  append(reasons, backfill_refusals(session, state.tables()));
  refuse_if_any("cannot migrate " + state.parent.shown(), reasons);
  state.owner = choose_owner(session, state);
}

void require_same_options(Migration& migration, Step step) {
  Session& session = migration.session;
  const State& state = migration.state;
  const Options& options = session.options();
  if (state.stage == Stage::absent) {
    return;
  }
  Strings differences;
  const auto compare = [&](const std::string& option, const std::string& given,
                           const std::string& stored) {
    if (given != stored) {
      differences.push_back(option + " is " + given + ", but was " +
                            (stored.empty() ? "not given" : stored));
    }
  };
  if (options.column) {
    compare("--column", column_name(session, state.parent, *options.column), state.id);
  }
  if (options.created_at) {
    compare("--created-at", column_name(session, state.parent, *options.created_at),
            state.created_at);
  }
  if (options.time_zone && !state.time_zone.empty()) {
    compare("--time-zone", zone_name(session, *options.time_zone), state.time_zone);
  }
  if (options.kind) {
    compare("--kind", std::string(name_of(*options.kind)), std::string(name_of(state.kind)));
  }
  if (options.adopt && !state.adopted) {
    differences.emplace_back("--adopt was not given");
  }
  const bool takes_links = (step == Step::plan || step == Step::expand) && !state.key_moved;
  for (const std::string& spelling : takes_links ? Strings() : options.references) {
    const Link link = named_link(session, spelling);
    if (!state.find_link(link.table, link.column)) {
      differences.push_back("--references " + spelling +
                            " was not given; `expand` can add it until the key is switched");
    }
  }
  refuse_if_any("the migration of " + state.parent.shown() + " began with other options",
                differences);
}

void forget_dropped_links(Migration& migration) {
  Session& session = migration.session;
  State& state = migration.state;
  if (state.stage == Stage::contracted) {
    return;
  }
  Strings statements;
  for (const Link& link : std::vector(state.links)) {
    if (find_column(session, link.table, link.column)) {
      continue;
    }
    const bool has_table = !session.read("table", {link.table.sql()}).empty();
    const std::string name = has_table ? link.table.shown(link.column) : link.table.shown();
    if (session.read_value("function_is_used", {words_of(state, link).at("sync") + "()"})
            .boolean()) {
      refuse(name + " was renamed or moved during the migration: undo that");
    }
    if (link.expanded && find_column(session, link.table, link.twin)) {
      refuse(
          name + " was dropped, so only " + shown(link.twin) +
          " links its rows. To keep that column, rename it until the migration ends; or drop it");
    }
    session.note(name + " was dropped, and is no longer part of the migration");
    append(statements, drop_link_triggers(state, link));
    std::erase_if(state.links, [&](const Link& other) {
      return other.table == link.table && other.column == link.column;
    });
    std::erase_if(state.unfinished_keys, [&](const ForeignKey& key) {
      return key.table == link.table && !find_column(session, key.table, key.column);
    });
  }
  if (statements.empty()) {
    return;
  }
  if (state.stage != Stage::rolling_back) {
    append(statements, replace_relink_trigger(state));
    append(statements, trigger_functions(state));
  }
  migration.commit({{state.parent}}, [&] { return statements; });
}

Strings backfill_refusals(Session& session, const std::vector<Table>& tables) {
  Strings reasons;
  for (const Table& table : tables) {
    const Strings refused = session.read_list("table_refusals", {table.sql()});
    append(reasons, refused);
    for (const Row& check :
         refused.empty() ? session.read("unproven_checks", {table.sql()}) : Rows()) {
      if (session.scan(check[1].text()).at(0)[0].boolean()) {
        reasons.push_back(check[0].text());
      }
    }
  }
  return reasons;
}

Strings key_refusals(Session& session, const State& state) {
  return session.read_list("key_refusals", {state.parent.sql(), state.key});
}

}  // namespace idmill::db::migrate
