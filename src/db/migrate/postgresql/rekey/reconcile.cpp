// Follows what the user has done to the parents and links since the last step.

#include <utility>

#include "db/migrate/postgresql/late_columns.hpp"
#include "db/migrate/postgresql/object_names.hpp"
#include "db/migrate/postgresql/rekey/drift.hpp"
#include "db/migrate/postgresql/rekey/mover.hpp"
#include "db/migrate/postgresql/rekey/triggers.hpp"
#include "db/migrate/postgresql/sql.hpp"

namespace idmill::db::migrate::postgresql {

// The parent's links keep their integers. The user must drop their twins, which the UUID build may
// still name.
void RekeyMover::forget_parent(const Parent& parent) {
  Migration& migration = draft_.migration;
  Strings statements = drop_functions(bindings_of(parent), {"mint", "relink", "remember"});
  Strings cures;
  for (const Link& link : parent.links) {
    append(statements, drop_functions(bindings_of(parent, link), {"sync", "settle"}));
    if (link.expanded && draft_.catalog.schema.find(link.table, link.twin) != nullptr &&
        !migration.has_twin({link.table, link.column})) {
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
  std::erase_if(migration.postgresql.unfinished_keys, [&](const SavedKey& key) {
    return key.parent == parent.table || key.table == parent.table;
  });
  draft_.plan.notes.push_back(shown(parent.table) +
                              " was dropped, and is no longer part of the migration");
  unchoose_if_dropped(parent.table);
  draft_.commit("forget " + shown(parent.table), {}, statements);
}

void RekeyMover::forget_dropped_parents() {
  Migration& migration = draft_.migration;
  for (const Parent& parent : std::vector(migration.rekey().parents)) {
    if (draft_.catalog.schema.find(parent.table)) {
      continue;
    }
    if (draft_.session.read_value("function_is_used", {bindings_of(parent).at("mint") + "()"})
            .boolean()) {
      refuse(Code::schema_changed,
             shown(parent.table) + " was renamed or moved during the migration: undo that");
    }
    std::erase_if(migration.rekey().parents,
                  [&](const Parent& other) { return other.table == parent.table; });
    forget_parent(parent);
  }
}

void RekeyMover::follow_schema() {
  Migration& migration = draft_.migration;
  TableNames maps;
  for (Parent& parent : migration.rekey().parents) {
    Strings statements;
    std::erase_if(parent.links, [&](const Link& link) {
      const Bindings bindings = bindings_of(parent, link);
      const bool dropped =
          was_dropped({link.table, link.column}, link.twin, link.expanded, bindings.at("sync"));
      append(statements, dropped ? drop_functions(bindings, {"sync", "settle"}) : Strings());
      return dropped;
    });
    const bool lost_link = !statements.empty();
    bool changed = lost_link;
    for (Link& link : parent.links) {
      const Link now = as_it_is_now(draft_.catalog, link);
      changed = std::exchange(link, now) != now || changed;
    }
    if (changed && parent.expanded && migration.stage != Stage::rolling_back) {
      append(statements, lost_link ? replace_relink_trigger(draft_, parent) : Strings());
      append(statements, trigger_functions(draft_, parent));
    }
    if (changed) {
      draft_.commit("follow the changes to the links to " + shown(parent.table), {{parent.table}},
                    statements);
    }
    if (parent.map_made && migration.stage == Stage::contracting) {
      maps.push_back(map_table(parent));
    }
  }
  for (const TableName& index : outdated_copies(draft_.catalog, migration)) {
    draft_.add("drop " + shown(index) + ", whose model has gone",
               Online{{"DROP INDEX CONCURRENTLY IF EXISTS " + quote(index)}});
  }
  follow_grants();
  guard_late_columns(draft_);
  close_own_tables(maps);
}

}  // namespace idmill::db::migrate::postgresql
