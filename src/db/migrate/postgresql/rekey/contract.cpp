#include "db/migrate/postgresql/late_columns.hpp"
#include "db/migrate/postgresql/object_names.hpp"
#include "db/migrate/postgresql/rekey/kept_integers.hpp"
#include "db/migrate/postgresql/rekey/mover.hpp"
#include "db/migrate/postgresql/rekey/old_writes.hpp"
#include "db/migrate/postgresql/rekey/published_views.hpp"
#include "db/migrate/postgresql/rekey/triggers.hpp"
#include "db/migrate/postgresql/sql.hpp"
#include "db/migrate/steps/quiet.hpp"

namespace idmill::db::migrate::postgresql {
namespace {

/// The trigger records what is written from now on, and the batches copy what is there.
void save_map(Draft& draft, Parent& parent) {
  const TableName map = map_table(parent);
  if (!parent.map_made) {
    parent.map_made = true;
    draft.commit("make " + shown(map), {{parent.table}, Blocks::writers},
                 create_map(draft, parent));
  }
  Bindings bindings = bindings_of(parent) +
                      Bindings{{"leaf", quote(parent.table)},
                               {"batch_size", std::to_string(batch_size(draft.session.options()))}};
  bindings["unfilled"] = statement("unmapped", bindings);
  draft.add("fill " + shown(map) + ", in batches",
            Fill{.table = map,
                 .rows = draft.catalog.estimated_rows(parent.table),
                 .batches = statement("list_batches", bindings),
                 .batch = {"SET LOCAL enable_seqscan = off", statement("copy_map", bindings)},
                 .counted = true});
}

/// The UUID of the row that the link's default names. Empty if there is none, or none yet.
std::string default_parent(const Draft& draft, const Parent& parent, const Link& link) {
  if (link.default_value.empty() || !draft.catalog.schema.find(parent.table, parent.id)) {
    return "";
  }
  const Rows rows =
      draft.session.scan(fill("SELECT {id} FROM {parent} WHERE {key} = {default}",
                              bindings_of(parent) + Bindings{{"default", link.default_value}}));
  return rows.empty() ? "" : rows[0][0].text();
}

Strings end_triggers(const Draft& draft, const Parent& parent) {
  Strings statements = drop_functions(bindings_of(parent), {"remember", "relink", "mint"});
  for (const Link& link : parent.links) {
    append(statements, drop_functions(bindings_of(parent, link), {"sync", "settle"}));
    if (const std::string id = default_parent(draft, parent, link); !id.empty()) {
      statements.push_back(
          alter(link.table, "ALTER " + quote(link.twin) + " SET DEFAULT " + literal(id)));
    }
  }
  const Column* id = draft.catalog.schema.find(parent.table, parent.id);
  if (!id || id->default_value.empty()) {
    statements.push_back(alter(parent.table, "ALTER " + quote(parent.id) + " SET DEFAULT " +
                                                 fresh_id(draft.migration.kind)));
  }
  return statements;
}

}  // namespace

void RekeyMover::prepare_to_drop() {
  follow_tables(draft_);
  for (const IndexBuild& copy : kept_indexes(draft_.catalog, draft_.migration).copies) {
    draft_.build(copy);
  }
  for (Parent& parent : draft_.migration.rekey().parents) {
    save_map(draft_, parent);
  }
}

void RekeyMover::drop_old_columns() {
  Strings statements{drop_late_column_guard(draft_.migration)};
  for (const Parent& parent : draft_.migration.rekey().parents) {
    append(statements, end_triggers(draft_, parent));
    for (const Link& link : parent.links) {
      // The links of one column share its integer.
      if (link.keeps_integer &&
          draft_.migration.rekey().links_on({link.table, link.column})[0] == &link) {
        append(statements, let_integer_be_null(draft_.catalog, link));
      }
    }
  }
  append(statements, drop_clocks(draft_));
  replacement_->plan(draft_, statements);
  std::get<Change>(draft_.plan.actions.back().work).recheck = quiet_recheck(*this);
}

}  // namespace idmill::db::migrate::postgresql
