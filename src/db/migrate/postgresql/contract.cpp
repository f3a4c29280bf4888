#include "db/migrate/loose_links.hpp"
#include "db/migrate/postgresql/next_views.hpp"
#include "db/migrate/postgresql/object_names.hpp"
#include "db/migrate/postgresql/replacement.hpp"
#include "db/migrate/postgresql/sql.hpp"
#include "db/migrate/postgresql/steps.hpp"
#include "db/migrate/postgresql/triggers.hpp"
#include "db/migrate/stored_options.hpp"

namespace idmill::db::migrate::postgresql {
namespace {

void require_consent(Draft& draft, const Columns& dropped) {
  Session& session = draft.session;
  // `plan` has looked already, and this look reads more rows.
  const Strings loose = session.read_only()
                            ? Strings()
                            : find_loose_links(session.catalog(), draft.state, true).likely;
  append(draft.plan.actions, consent_to_contract(draft.state, session.options(), loose, dropped));
}

/// The trigger records what is written from now on, and the batches copy what is there.
void save_map(Draft& draft, Parent& parent) {
  const TableName map = map_table(parent);
  if (!parent.map_made) {
    parent.map_made = true;
    draft.state.stage = Stage::contracting;
    draft.commit("make " + shown(map), {{parent.table}, Blocks::writers},
                 create_map(draft, parent));
  }
  Words words =
      words_of(parent) + Words{{"leaf", quote(parent.table)},
                               {"batch_size", std::to_string(batch_size(draft.session.options()))}};
  words["unfilled"] = statement("unmapped", words);
  draft.add("fill " + shown(map) + ", in batches",
            Fill{.table = map,
                 .rows = draft.catalog.estimated_rows(parent.table),
                 .batches = statement("list_batches", words),
                 .batch = {"SET LOCAL enable_seqscan = off", statement("copy_map", words)},
                 .counted = true});
}

/// The UUID of the row that the link's default names. Empty if there is none, or none yet.
std::string default_parent(const Draft& draft, const Parent& parent, const Link& link) {
  if (link.default_value.empty() || !draft.catalog.schema.find(parent.table, parent.id)) {
    return "";
  }
  const Rows rows =
      draft.session.scan(fill("SELECT {id} FROM {parent} WHERE {key} = {default}",
                              words_of(parent) + Words{{"default", link.default_value}}));
  return rows.empty() ? "" : rows[0][0].text();
}

Strings end_triggers(const Draft& draft, const Parent& parent) {
  Strings statements = drop_functions(words_of(parent), {"remember", "relink", "mint"});
  for (const Link& link : parent.links) {
    append(statements, drop_functions(words_of(parent, link), {"sync", "settle"}));
    if (const std::string id = default_parent(draft, parent, link); !id.empty()) {
      statements.push_back(
          alter(link.table, "ALTER " + quote(link.twin) + " SET DEFAULT " + literal(id)));
    }
    if (link.keeps_integer) {
      statements.push_back(alter(link.table, "ALTER " + quote(link.column) + " DROP NOT NULL"));
    }
  }
  const Column* id = draft.catalog.schema.find(parent.table, parent.id);
  if (!id || id->default_value.empty()) {
    statements.push_back(alter(
        parent.table, "ALTER " + quote(parent.id) + " SET DEFAULT " + fresh_id(draft.state.kind)));
  }
  return statements;
}

void drop_integers(Draft& draft) {
  State& state = draft.state;
  const Replacement replacement(draft.catalog, state);
  replacement.plan_check(draft);
  for (const std::string& warning : replacement.warnings()) {
    draft.plan.notes.push_back("warning: " + warning);
  }
  for (const std::string& warning : function_warnings(draft.catalog, state)) {
    draft.plan.notes.push_back("warning: " + warning);
  }
  require_consent(draft, replaced_columns(state));
  require_verified(draft);
  Strings statements;
  for (Parent& parent : state.parents) {
    save_map(draft, parent);
    append(statements, end_triggers(draft, parent));
  }
  replacement.plan(draft, Stage::contracted, statements);
}

void drop_old_columns(Draft& draft) {
  State& state = draft.state;
  const Columns dropped = added_columns(state);
  draft.add("check that nothing depends on the old columns",
            Proof{Code::dependent_objects, "cannot contract while these depend on the old columns",
                  obstacles_to_dropping(draft.catalog, state, dropped, {})});
  require_consent(draft, dropped);
  Strings statements;
  for (const TableName& table : state.tables()) {
    append(statements, draft.drop_scratch(table));
  }
  for (const Conversion& conversion : state.conversions) {
    append(statements, drop_functions(words_of(conversion), {"convert"}));
    statements.push_back(alter(conversion.table, "DROP COLUMN " + quote(conversion.twin)));
  }
  state.stage = Stage::contracted;
  draft.commit("drop the old columns", {state.tables()}, statements);
}

}  // namespace

Strings function_warnings(const Catalog& catalog, const State& state) {
  return each(function_uses(catalog, state), [](const auto& entry) {
    const FunctionUse& use = entry.second;
    return "function " + entry.first + " may use " + join(use.columns, ", ") +
           (use.old_types.empty() ? "" : ", and takes or returns " + join(use.old_types, ", "));
  });
}

void plan_contract(Draft& draft) {
  const State& state = draft.state;
  if (state.stage != Stage::contracted) {
    (state.converts() ? drop_old_columns : drop_integers)(draft);
  }
  fill_views(draft);
  draft.plan.outcome.emplace_back(state.converts() ? "The old columns and the triggers are gone."
                                                   : "The integers and the triggers are gone.");
  for (const Parent& parent : state.parents) {
    draft.plan.outcome.push_back(shown(map_table(parent)) + " has each integer's UUID.");
  }
}

void plan_cleanup(Draft& draft) {
  const bool had_views = !draft.state.published.empty();
  fill_views(draft);
  check_views_are_unused(draft);
  withdraw_views(draft);
  draft.state.stage = Stage::absent;
  draft.commit("drop the record of the migration", {}, {});
  draft.plan.outcome.push_back("The migration is complete, and its " +
                               std::string(had_views ? "views and record are" : "record is") +
                               " gone." + (draft.state.converts() ? "" : " The maps stay."));
}

}  // namespace idmill::db::migrate::postgresql
