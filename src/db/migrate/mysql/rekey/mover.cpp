#include "db/migrate/mysql/rekey/mover.hpp"

#include <mysqld_error.h>

#include "db/migrate/mysql/rekey/drift.hpp"
#include "db/migrate/mysql/rekey/rebuilds.hpp"
#include "db/migrate/mysql/rekey/triggers.hpp"
#include "db/migrate/mysql/sql.hpp"

namespace idmill::db::migrate::mysql {
namespace {

/// That the catalog lacks a table is no proof: it is also so for a moment in some ALTERs.
bool was_dropped(const Draft& draft, const TableName& name) {
  const Table* table = draft.catalog.schema.find(name);
  if (table != nullptr && !table->definition.empty()) {
    return false;
  }
  try {
    draft.session.scan("SELECT 1 FROM " + quote(name) + " LIMIT 0");
  } catch (const DatabaseError& error) {
    if (error.number() != ER_NO_SUCH_TABLE) {
      throw;
    }
    return true;
  }
  refuse(Code::schema_changed, "the catalog did not show " + shown(name) + ": run the step again");
}

/// Removes from the migration each child table that has been dropped, and returns whether there was
/// one. Its triggers went with it.
bool forget_dropped_children(Draft& draft) {
  std::size_t dropped = 0;
  for (Parent& parent : draft.migration.rekey().parents) {
    dropped += std::erase_if(parent.links, [&](const Link& link) {
      if (!was_dropped(draft, link.table)) {
        return false;
      }
      draft.plan.notes.push_back(shown(link.table) +
                                 " was dropped, and is no longer part of the migration");
      return true;
    });
  }
  return dropped > 0;
}

}  // namespace

std::vector<Proof> RekeyMover::preconditions(Step step) {
  const Catalog& catalog = draft_.catalog;
  const Migration& migration = draft_.migration;
  if (step == Step::cleanup) {
    return {};
  }
  if (step == Step::rollback) {
    return {{.code = Code::schema_changed, .faults = replaced_keys(catalog, migration)},
            {.code = Code::dependent_objects, .faults = obstacles_to_rollback()}};
  }
  Strings obstacles = step == Step::backfill ? Strings() : missing_grants(catalog, migration);
  append(obstacles, step == Step::contract ? obstacles_to_contract() : Strings());
  return {{.code = Code::schema_changed, .faults = unmatched_changes(catalog, migration)},
          {.code = Code::dependent_objects, .faults = obstacles}};
}

void RekeyMover::follow_schema() {
  settle_rebuild(draft_);
  if (draft_.migration.past_return()) {
    return;
  }
  require_same_tables(draft_.catalog, draft_.migration);
  if (forget_dropped_children(draft_)) {
    draft_.save("forget the dropped tables");
  }
}

}  // namespace idmill::db::migrate::mysql
