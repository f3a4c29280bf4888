#include "db/migrate/mysql/copy/removal.hpp"

#include "db/migrate/mysql/copy/carried_triggers.hpp"
#include "db/migrate/mysql/copy/foreign_keys.hpp"
#include "db/migrate/mysql/copy/rows.hpp"
#include "db/migrate/mysql/copy/shadows.hpp"
#include "db/migrate/mysql/sql.hpp"

namespace idmill::db::migrate::mysql {
namespace copying {
namespace {

void drop_trigger(Draft& draft, const schema::Trigger& trigger) {
  const Object object{trigger.table->table_name(), Sort::trigger, trigger.name};
  draft.change("drop the trigger " + shown(trigger.name), object.table,
               {"DROP TRIGGER " + quote({object.table.schema, trigger.name})}, {}, {object});
}

/// After an exchange that the server left half done, a shadow may hold the only rows.
void require_whole_exchange(const Draft& draft, const Site& site) {
  Strings faults;
  for (const TableName& table : site.tables()) {
    if (draft.has({stopover_of(table)})) {
      faults.push_back(shown(stopover_of(table)) + " may have the only rows of " + shown(table));
    } else if (site.swapped == true && !draft.has({table}) && draft.has({shadow_of(table)})) {
      faults.push_back(shown(shadow_of(table)) + " may have the only rows of " + shown(table));
    }
  }
  refuse_if_any(Code::schema_changed,
                "the exchange of tables did not end as it should. Rename or drop these", faults);
}

void release(Draft& draft, const Site& site) {
  drop_keys_to_shadows(draft, site);
  if (const Table* faults = draft.catalog.copies.find(site.faults)) {
    for (const schema::Trigger& seal : faults->triggers) {
      drop_trigger(draft, seal);
    }
  }
  unshare_triggers(draft, site);
}

}  // namespace

void call_off_swap(Draft& draft, const Site& site) {
  release(draft, site);
  relax_keys(draft, site);
}

void remove_all(Draft& draft, const Site& site) {
  require_whole_exchange(draft, site);
  site.reach(draft, "done with");
  release(draft, site);
  drop_keys_of_shadows(draft, site);
  restore_key_names(draft, site);
  Strings mirrors;
  for (const TableName& table : site.tables()) {
    append(mirrors, mirror_names(table, false));
    append(mirrors, mirror_names(table, true));
  }
  // A table that was renamed has taken its triggers along.
  for (const auto& entry : draft.catalog.schema.tables) {
    for (const schema::Trigger& trigger : entry.second.triggers) {
      if (contains(mirrors, trigger.name)) {
        drop_trigger(draft, trigger);
      }
    }
  }
  for (const TableName& table : site.tables()) {
    add_statements(draft, "drop " + shown(shadow_of(table)),
                   {"DROP TABLE IF EXISTS " + quote(shadow_of(table))});
  }
  add_statements(draft, "drop the views of the copy",
                 {"DROP VIEW IF EXISTS " + quote(site.view) + ", " + quote(site.next_view)});
  for (const TableName& table : {site.faults, site.notes}) {
    add_statements(draft, "drop " + shown(table), {"DROP TABLE IF EXISTS " + quote(table)});
  }
}

void restore_check_names(Draft& draft, const TableNames& tables) {
  rebuild_by_copy(draft, "copy again each table whose checks have yet to get their names back",
                  tables.at(0), {}, [tables](const Catalog& catalog) {
                    Shapes shapes;
                    for (const TableName& name : tables) {
                      const Table* table = catalog.schema.find(name);
                      if (table != nullptr && has_prefixed_checks(*table)) {
                        shapes.push_back({name});
                      }
                    }
                    return shapes;
                  });
}

}  // namespace copying

void settle_copy(Draft& draft) {
  const copying::Site site(draft);
  if (site.exists) {
    copying::later(draft, "finish or take back an interrupted exchange of tables",
                   [](Draft& fresh) {
                     const copying::Site now(fresh);
                     const bool is_over = now.swapped != false || now.progress() == "done with";
                     (is_over ? copying::remove_all : copying::call_off_swap)(fresh, now);
                   });
  }
  TableNames tables = draft.migration.tables();
  std::erase_if(tables, [&](const TableName& name) {
    const Table* table = draft.catalog.schema.find(name);
    return table == nullptr || !copying::has_prefixed_checks(*table);
  });
  if (!tables.empty()) {
    copying::restore_check_names(draft, tables);
  }
}

void discard_copy(Draft& draft) {
  copying::later(draft, "drop the copies, if there are any, and their triggers", [](Draft& fresh) {
    if (const copying::Site site(fresh); site.exists) {
      copying::remove_all(fresh, site);
    }
  });
}

}  // namespace idmill::db::migrate::mysql
