// Opens a stored state, and holds it against the options and the schema of today.

#include "db/migrate/postgresql/reconcile.hpp"

#include <algorithm>

#include "db/migrate/postgresql/guards.hpp"
#include "db/migrate/postgresql/loose_links.hpp"
#include "db/migrate/postgresql/object_names.hpp"
#include "db/migrate/postgresql/sql.hpp"
#include "db/migrate/postgresql/triggers.hpp"

namespace idmill::db::migrate::postgresql {
namespace {

State read_state(Session& session, const TableName& table) {
  const Rows rows = session.connection().query("SELECT format, state FROM " + quote(table) +
                                               " ORDER BY format DESC");
  if (rows.empty()) {
    refuse(Code::bad_state,
           shown(table) + " is empty: restore the migration's state from a dump of its data");
  }
  State state = decode(rows[0][0].integer(), rows[0][1].text());
  if (state_table(state.chosen[0]) != table) {
    refuse(Code::bad_state, shown(table) + " describes " + shown(state.chosen[0]) +
                                ", which is not beside it: undo its renaming, or drop " +
                                shown(table));
  }
  return state;
}

void require_trust(Session& session, const TableName& table, const TableNames& described) {
  for (const TableName& each : described) {
    const Value trusted = session.read_value("state_is_trusted", {quote(table), quote(each)});
    if (!trusted.is_null() && !trusted.boolean()) {
      refuse(Code::bad_state, shown(table) + " does not belong to the owner of " + shown(each) +
                                  ". If that has changed, hand it over too, with the functions " +
                                  "named idmill_migrate_…, as REASSIGN OWNED does");
    }
  }
}

void compare_parents(const Catalog& catalog, const State& state, Strings& differences) {
  Session& session = catalog.session;
  const Options& options = session.options();
  const auto compare = [&](const std::string& option, const std::string& given,
                           const std::string& stored) {
    if (given != stored) {
      add_once(differences,
               option + " is " + given + ", but was " + (stored.empty() ? "not given" : stored));
    }
  };
  for (const Parent& parent : state.parents) {
    const Table& table = catalog.table(parent.table);
    if (options.column) {
      compare("--column", column_name(session, table, *options.column), parent.id);
    }
    const std::string time =
        options.created_at ? column_name(session, table, *options.created_at) : "";
    if (options.created_at && (table.find(time) || !parent.created_at.empty())) {
      compare("--created-at", time, parent.created_at);
    }
    if (options.time_zone && !parent.time_zone.empty()) {
      compare("--time-zone", zone_name(session, *options.time_zone), parent.time_zone);
    }
    if (options.adopt && !parent.adopted) {
      add_once(differences, std::string("--adopt was not given"));
    }
  }
  if (options.kind) {
    compare("--kind", std::string(name_of(*options.kind)), std::string(name_of(state.kind)));
  }
}

void require_same_options(const Catalog& catalog, const State& state, Step step) {
  Session& session = catalog.session;
  const Options& options = session.options();
  Strings differences;
  compare_parents(catalog, state, differences);
  if (options.keep_names && !state.keep_names) {
    differences.emplace_back("--keep-names was not given");
  }
  const bool takes_links =
      (step == Step::plan || step == Step::expand || step == Step::run) && !state.past_expanding();
  if (!takes_links && state.stage != Stage::contracted && !options.references.empty()) {
    const Catalog whole(session);
    for (const std::string& spelling : options.references) {
      const ColumnName link = find_column(whole, "--references", link_spelling(spelling));
      if (!state.twins_in(link.table).contains(link.column) &&
          whole.column(link.table, link.column).type != name_of(state.kind)) {
        differences.push_back("--references " + spelling +
                              " was not given; `expand` can add it before " +
                              (state.converts() ? "`switch`" : "`contract`"));
      }
    }
  }
  refuse_if_any(Code::other_options,
                "the migration of " + shown(state.chosen) + " began with other options",
                differences);
}

void require_ids(const Catalog& catalog, const State& state) {
  const std::string record = shown(state_table(state.chosen[0]));
  for (const Parent& parent : state.parents) {
    if (parent.expanded && !catalog.schema.find(parent.table, parent.id)) {
      refuse(Code::bad_state,
             fill("{record} describes {id}, which is not there: undo its renaming or, if the table "
                  "was made anew, drop {record}",
                  {{"record", record}, {"id", shown(parent.table, parent.id)}}));
    }
  }
}

/// `Entry` is a Link or a Conversion, and `function` is one of its triggers'.
template <class Entry>
bool was_dropped(Draft& draft, const Entry& entry, const std::string& function) {
  const schema::Schema& schema = draft.catalog.schema;
  if (schema.find(entry.table, entry.column)) {
    return false;
  }
  const std::string name =
      schema.find(entry.table) ? shown(entry.table, entry.column) : shown(entry.table);
  if (draft.session.read_value("function_is_used", {function + "()"}).boolean()) {
    refuse(Code::schema_changed, name + " was renamed or moved during the migration: undo that");
  }
  if (entry.expanded && schema.find(entry.table, entry.twin)) {
    refuse(
        Code::schema_changed,
        name + " was dropped, so only " + shown(entry.twin) +
            " links its rows. To keep that column, rename it until the migration ends; or drop it");
  }
  draft.plan.notes.push_back(name + " was dropped, and is no longer part of the migration");
  std::erase_if(draft.state.unfinished_keys, [&](const SavedKey& key) {
    return key.table == entry.table && !schema.find(key.table, key.columns.at(0));
  });
  return true;
}

void forget_dropped_links(Draft& draft) {
  State& state = draft.state;
  for (Parent& parent : state.parents) {
    Strings statements;
    std::erase_if(parent.links, [&](const Link& link) {
      const Words words = words_of(parent, link);
      const bool dropped = was_dropped(draft, link, words.at("sync"));
      append(statements, dropped ? drop_functions(words, {"sync", "settle"}) : Strings());
      return dropped;
    });
    if (!statements.empty() && state.stage != Stage::rolling_back) {
      append(statements, replace_relink_trigger(draft, parent));
      append(statements, trigger_functions(draft, parent));
    }
    if (!statements.empty()) {
      draft.commit("forget the dropped links to " + shown(parent.table), {{parent.table}},
                   statements);
    }
  }
  Strings statements;
  std::erase_if(state.conversions, [&](const Conversion& conversion) {
    const Words words = words_of(conversion);
    const bool dropped = was_dropped(draft, conversion, words.at("convert"));
    append(statements, dropped ? drop_functions(words, {"convert"}) : Strings());
    return dropped;
  });
  if (!statements.empty()) {
    draft.commit("forget the dropped columns", {}, statements);
  }
}

/// False if none is new.
bool dismiss_unrelated(Session& session, State& state) {
  const std::size_t before = state.unrelated.size();
  if (!session.options().unrelated.empty()) {
    const Catalog whole(session);
    for (const std::string& spelling : session.options().unrelated) {
      add_once(state.unrelated, find_column(whole, "--unrelated", spelling));
    }
  }
  return state.unrelated.size() > before;
}

/// An earlier release left the state and the map as open as default privileges made them.
void close_own_tables(Draft& draft) {
  TableNames tables{state_table(draft.state.chosen[0])};
  for (const Parent& parent : draft.state.parents) {
    if (parent.map_made && draft.state.stage == Stage::contracting) {
      tables.push_back(map_table(parent));
    }
  }
  if (draft.roles.at("strangers") != "PUBLIC") {
    draft.change("keep the migration's tables private", {}, each(tables, [&](const auto& table) {
                   return statement("keep_private", draft.private_table(table));
                 }));
  }
}

}  // namespace

std::vector<State> stored_states(Session& session, const TableNames& named) {
  std::vector<State> states;
  for (const Row& row : session.read("state_tables")) {
    const TableName table = table_in(row);
    // Only its name tells whom an unreadable state concerns.
    bool concerned = std::ranges::any_of(
        named, [&](const TableName& each) { return state_table(each) == table; });
    try {
      if (concerned || row[2].boolean()) {
        const State state = read_state(session, table);
        concerned = std::ranges::find_first_of(state.chosen, named) != state.chosen.end();
        require_trust(session, table, state.chosen);
        states.push_back(state);
      }
    } catch (const Refusal&) {
      if (concerned) {
        throw;
      }
    }
  }
  return states;
}

Plan reconcile(Session& session, State& state, Step step) {
  if (state.stage == Stage::absent) {
    dismiss_unrelated(session, state);
    return {};
  }
  const Catalog catalog(session, state.tables());
  require_same_options(catalog, state, step);
  if (state.stage == Stage::contracted) {
    return {};
  }
  if (state.stage != Stage::rolling_back) {
    require_ids(catalog, state);
  }
  if (step == Step::status) {
    return {};
  }
  Draft draft(catalog, state);
  forget_dropped_links(draft);
  if (dismiss_unrelated(session, state)) {
    draft.commit("record the unrelated columns", {}, {});
  }
  close_own_tables(draft);
  // A backfill that was killed leaves its guards, and no other step may copy them.
  if (step != Step::backfill) {
    restore_triggers(draft, guarded_tables(catalog, state));
  }
  return draft.plan;
}

}  // namespace idmill::db::migrate::postgresql
