// Opens a stored state, and holds it against the options and the schema of today.

#include "db/migrate/postgresql/reconcile.hpp"

#include <algorithm>

#include "db/migrate/edges.hpp"
#include "db/migrate/postgresql/guards.hpp"
#include "db/migrate/postgresql/object_names.hpp"
#include "db/migrate/postgresql/sql.hpp"
#include "db/migrate/postgresql/triggers.hpp"
#include "db/migrate/stored_options.hpp"

namespace idmill::db::migrate::postgresql {
namespace {

State read_state(Session& session, const TableName& table) {
  return state_in(table, session.connection().query("SELECT format, state FROM " + quote(table) +
                                                    " ORDER BY format DESC"));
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

/// The first stays, because the state and the migration's objects are named after it.
void unchoose_if_dropped(Draft& draft, const TableName& table) {
  if (table != draft.state.chosen[0] && !draft.catalog.schema.find(table)) {
    std::erase(draft.state.chosen, table);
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
  unchoose_if_dropped(draft, entry.table);
  draft.plan.notes.push_back(name + " was dropped, and is no longer part of the migration");
  std::erase_if(draft.state.unfinished_keys, [&](const SavedKey& key) {
    return key.table == entry.table && !schema.find(key.table, key.columns.at(0));
  });
  return true;
}

/// Its links keep their integers. A twin goes only by the user's hand: the UUID build may name it.
void forget_parent(Draft& draft, const Parent& parent) {
  State& state = draft.state;
  Strings statements = drop_functions(words_of(parent), {"mint", "relink", "remember"});
  Strings cures;
  for (const Link& link : parent.links) {
    append(statements, drop_functions(words_of(parent, link), {"sync", "settle"}));
    if (link.expanded && draft.catalog.schema.find(link.table, link.twin) != nullptr &&
        !has_twin(state, {link.table, link.column})) {
      add_once(cures,
               "ALTER TABLE " + shown(link.table) + " DROP " + shown(link.twin) + " CASCADE");
    }
  }
  refuse_if_any(Code::schema_changed,
                shown(parent.table) + " was dropped, and the twins of its links must go too",
                cures);
  statements.push_back("DROP TABLE IF EXISTS " + quote(order_table(parent)));
  if (parent.map_made) {
    statements.push_back("DROP TABLE IF EXISTS " + quote(map_table(parent)));
  }
  std::erase_if(state.unfinished_keys, [&](const SavedKey& key) {
    return key.parent == parent.table || key.table == parent.table;
  });
  draft.plan.notes.push_back(shown(parent.table) +
                             " was dropped, and is no longer part of the migration");
  unchoose_if_dropped(draft, parent.table);
  draft.commit("forget " + shown(parent.table), {}, statements);
}

void forget_dropped_parents(Draft& draft) {
  State& state = draft.state;
  for (const Parent& parent : std::vector(state.parents)) {
    if (draft.catalog.schema.find(parent.table)) {
      continue;
    }
    if (draft.session.read_value("function_is_used", {words_of(parent).at("mint") + "()"})
            .boolean()) {
      refuse(Code::schema_changed,
             shown(parent.table) + " was renamed or moved during the migration: undo that");
    }
    std::erase_if(state.parents, [&](const Parent& other) { return other.table == parent.table; });
    forget_parent(draft, parent);
  }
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
  const Options& options = session.options();
  // Only these options can name a table that is far from the migration's.
  const bool names_others = !options.references.empty() || !options.unrelated.empty();
  if (state.stage == Stage::absent) {
    if (names_others) {
      dismiss_unrelated(session.catalog(), state);
    }
    return {};
  }
  const Catalog& catalog = session.catalog(state.tables());
  const Catalog& named = names_others ? session.catalog() : catalog;
  require_same_options(named, state, step);
  if (state.stage == Stage::contracted) {
    return {};
  }
  Draft draft(catalog, state);
  forget_dropped_parents(draft);
  if (state.stage != Stage::rolling_back) {
    require_ids(catalog, state);
  }
  if (step == Step::status) {
    return {};
  }
  forget_dropped_links(draft);
  if (dismiss_unrelated(named, state)) {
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
