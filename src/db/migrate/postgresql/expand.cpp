#include "db/migrate/postgresql/object_names.hpp"
#include "db/migrate/postgresql/sql.hpp"
#include "db/migrate/postgresql/steps.hpp"
#include "db/migrate/postgresql/triggers.hpp"

namespace idmill::db::migrate::postgresql {
namespace {

/// With no default, this touches no row.
Strings add_twin(Draft& draft, const TableName& table, const std::string& column,
                 const std::string& twin) {
  const std::string type = draft.state.kind == Target::bigint ? " bigint" : " uuid";
  Strings statements{alter(table, "ADD COLUMN " + quote(twin) + type)};
  append(statements, draft.catalog.grants_like(table, column, twin));
  return statements;
}

void expand_parent(Draft& draft, Parent& parent) {
  Strings statements =
      parent.adopted ? Strings() : add_twin(draft, parent.table, parent.key, parent.id);
  append(statements, create_mint_trigger(draft, parent));
  parent.expanded = true;
  draft.commit("add " + shown(parent.table, parent.id), {{parent.table}}, statements);
}

bool twin_exists(const State& state, const Link& link) {
  return std::ranges::any_of(state.parents, [&](const Parent& parent) {
    return std::ranges::any_of(parent.links, [&](const Link& other) {
      return other.expanded && other.table == link.table && other.twin == link.twin;
    });
  });
}

void expand_link(Draft& draft, const Parent& parent, Link& link) {
  Strings statements = twin_exists(draft.state, link)
                           ? Strings()
                           : add_twin(draft, link.table, link.column, link.twin);
  append(statements, create_link_triggers(draft, parent, link));
  link.expanded = true;
  draft.commit("add " + shown(link.table, link.twin), {{link.table}}, statements);
}

void expand_links(Draft& draft, Parent& parent) {
  Strings& outcome = draft.plan.outcome;
  outcome.push_back(shown(parent.table, parent.id) + " gets a " +
                    std::string(name_of(draft.state.kind)) + " for each new row.");
  for (Link& link : parent.links) {
    if (!link.expanded) {
      expand_link(draft, parent, link);
    }
    outcome.push_back(shown(link.table, link.twin) + " follows " + shown(link.column) + ".");
  }
  if (!parent.links.empty()) {
    draft.change("let a replaced row of " + shown(parent.table) + " keep its children",
                 {{parent.table}}, replace_relink_trigger(draft, parent));
  }
}

void expand_conversion(Draft& draft, Conversion& conversion) {
  if (!conversion.expanded) {
    Strings statements = add_twin(draft, conversion.table, conversion.column, conversion.twin);
    statements.push_back(convert_function(draft, conversion));
    for (const TableName& table : draft.catalog.trigger_holders(conversion.table)) {
      statements.push_back(
          statement("convert_trigger", words_of(conversion) + Words{{"child", quote(table)}}));
    }
    conversion.expanded = true;
    draft.commit("add " + shown(conversion.table, conversion.twin), {{conversion.table}},
                 statements);
  }
  draft.plan.outcome.push_back(shown(conversion.table, conversion.twin) + " follows " +
                               shown(conversion.column) + ".");
}

}  // namespace

void plan_expand(Draft& draft) {
  State& state = draft.state;
  if (state.past_expanding()) {
    draft.plan.outcome = {"Nothing to expand: the key has moved."};
    return;
  }
  state.guard_triggers = state.guard_triggers || draft.session.options().guard_triggers;
  if (state.stage > Stage::expanding && !state.lacks_twins()) {
    draft.save();
    draft.plan.outcome = {"Nothing to expand: every link has its twin."};
    return;
  }
  const bool fresh = state.stage == Stage::absent;
  state.stage = Stage::expanding;
  draft.commit("record the migration", {},
               fresh ? Strings{statement("create_state",
                                         draft.private_table(state_table(state.chosen.at(0))))}
                     : Strings());
  // One table at a time: holding one lock while waiting for another could deadlock.
  for (Parent& parent : state.parents) {
    if (parent.expanded) {
      draft.change("tell the triggers of " + shown(parent.table) + " of the new links", {},
                   trigger_functions(draft, parent));
    } else {
      expand_parent(draft, parent);
    }
  }
  for (Parent& parent : state.parents) {
    expand_links(draft, parent);
  }
  for (Conversion& conversion : state.conversions) {
    expand_conversion(draft, conversion);
  }
  state.stage = Stage::expanded;
  draft.save();
}

}  // namespace idmill::db::migrate::postgresql
