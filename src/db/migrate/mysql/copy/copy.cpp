#include "db/migrate/mysql/copy/copy.hpp"

#include <algorithm>
#include <utility>

#include "db/migrate/mysql/copy/carried_triggers.hpp"
#include "db/migrate/mysql/copy/foreign_keys.hpp"
#include "db/migrate/mysql/copy/rows.hpp"
#include "db/migrate/mysql/copy/shadows.hpp"
#include "db/migrate/mysql/sql.hpp"

namespace idmill::db::migrate::mysql {
namespace copying {
namespace {

/// Calls `use` with a draft on the catalog of the moment.
template <class Use>
auto on_fresh_catalog(Session& session, const TableNames& chosen, Use use) {
  Migration migration;
  migration.chosen = chosen;
  const Catalog& catalog = session.catalog();
  Objects objects = catalog.planned;
  Draft draft(catalog, migration, objects);
  return use(draft);
}

/// Adds the actions of `plan`, which is called when their turn comes.
Action& later(Draft& draft, const std::string& purpose, const std::function<void(Draft&)>& plan) {
  const auto actions = [session = &draft.session, chosen = draft.migration.chosen, plan] {
    return on_fresh_catalog(*session, chosen, [&](Draft& fresh) {
      plan(fresh);
      return std::move(fresh.plan.actions);
    });
  };
  return draft.add(purpose, Later{.plan = actions});
}

void drop_trigger(Draft& draft, const schema::Trigger& trigger) {
  const Object object{trigger.table->table_name(), Sort::trigger, trigger.name};
  draft.change("drop the trigger " + shown(trigger.name), object.table,
               {"DROP TRIGGER " + quote({object.table.schema, trigger.name})}, {}, {object});
}

/// Takes back what only the moment of the swap needs.
void release(Draft& draft, const Site& site) {
  drop_keys_to_shadows(draft, site);
  if (const Table* faults = draft.catalog.copies.find(site.faults)) {
    for (const schema::Trigger& seal : faults->triggers) {
      drop_trigger(draft, seal);
    }
  }
  unshare_triggers(draft, site);
}

/// The same on both sides of the swap: the tables that have the shadows' names go.
void remove_all(Draft& draft, const Site& site) {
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

/// See `check_prefix`.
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

/// Sentences on the shadows that are not those of today's tables.
Strings unmatched_shadows(const Draft& draft, const Site& site, const Shapes& shapes) {
  if (!site.exists && draft.has({site.notes})) {
    return {};  // Only `plan` comes here before the shadows are made.
  }
  const TableNames copied = tables_of(shapes);
  const TableNames noted = site.tables();
  if ((site.progress() != "made" && site.progress() != "filled") || site.swapped != false ||
      !draft.has({site.faults}) || !std::ranges::is_permutation(copied, noted)) {
    return {"the copies of " + shown(copied) + " are not all there"};
  }
  Strings faults;
  Bindings prints = site.notes_on("table");
  for (const Shape& shape : shapes) {
    if (!draft.has({shadow_of(shape.table)})) {
      faults.push_back("the copy of " + shown(shape.table) + " has been dropped");
    } else if (fingerprint(draft.catalog.table(shape.table), shape, copied) !=
               prints[shape.table.name]) {
      faults.push_back(shown(shape.table) + " has been altered since its copy was made");
    }
  }
  return faults;
}

bool has_faults(const Draft& draft, const Site& site) {
  return !draft.session.scan("SELECT 1 FROM " + quote(site.faults) + " LIMIT 1").empty();
}

/// What has happened to the tables since the swap was planned. After the swap, it looks at the old
/// tables.
Strings late_changes(const Draft& draft, const Site& site, const Shapes& shapes) {
  const bool swapped = site.swapped.value_or(false);
  const TableNames copied = tables_of(shapes);
  Bindings prints = site.notes_on("table");
  Strings faults;
  for (const Shape& shape : shapes) {
    const Table* from = draft.catalog.schema.find(shape.table);
    const Table* to = draft.catalog.copies.find(shadow_of(shape.table));
    if (swapped) {
      std::swap(from, to);
    }
    const auto is_there = [&](const std::string& name) {
      return draft.has({from->table_name(), Sort::trigger, name});
    };
    if (!from || !to || fingerprint(*from, shape, copied) != prints[shape.table.name] ||
        !are_triggers_shared(site, *from, *to) ||
        !std::ranges::all_of(mirror_names(shape.table, false), is_there) ||
        !keys_without_copy(draft.catalog, copied, from->table_name()).empty()) {
      faults.push_back(shown(shape.table) + " was altered, or got another trigger or child");
    } else if (draft.session.scan(emptied(*from, shape, from->table_name(), to->table_name()))
                   .at(0)
                   .at(0)
                   .boolean()) {
      faults.push_back(shown(shape.table) + " was truncated");
    }
  }
  if (has_faults(draft, site)) {
    faults.emplace_back("a write could not be repeated on a copy");
  }
  return faults;
}

void rename_all(Draft& draft, const Site& site, const Shapes& shapes) {
  Strings moves;
  const auto exchange = [&](const TableName& one, const TableName& other, const TableName& via) {
    append(moves, {quote(one) + " TO " + quote(via), quote(other) + " TO " + quote(one),
                   quote(via) + " TO " + quote(other)});
  };
  exchange(site.view, site.next_view, {site.view.schema, site.view.name + "_0"});
  for (const Shape& shape : shapes) {
    exchange(shape.table, shadow_of(shape.table), stopover_of(shape.table));
  }
  const auto is_due = [session = &draft.session, chosen = draft.migration.chosen, shapes] {
    return on_fresh_catalog(*session, chosen, [&](const Draft& fresh) {
      const Site now(fresh);
      return now.swapped == false && late_changes(fresh, now, shapes).empty();
    });
  };
  draft.add("exchange " + shown(tables_of(shapes)) + " with the copies",
            Change{.locks = {tables_of(shapes)},
                   .statements = {"RENAME TABLE " + join(moves, ",\n  ")},
                   .transactional = false,
                   .inner_statements = moves.size(),
                   .is_due = is_due});
}

void conclude(Draft& draft, const Shapes& shapes) {
  const Site site(draft);
  Strings faults = late_changes(draft, site, shapes);
  if (site.swapped != true) {
    release(draft, site);
    faults.emplace_back("the tables were not exchanged");
    draft.add("say why", Proof{Code::schema_changed,
                               "the copies fell out of date at the last moment. Run `backfill`, "
                               "then this step again",
                               faults});
    return;
  }
  refuse_if_any(Code::schema_changed,
                "the tables were exchanged, and a change came in the same instant. It has reached "
                "only the old table, " +
                    std::string(copy_prefix) + "of_…: repeat it, then run this step again",
                faults);
  remove_all(draft, site);
  restore_check_names(draft, tables_of(shapes));
}

/// Two copies that share a foreign key would each miss the other's shadow.
Strings neighbouring_copies(const Draft& draft, const Site& site, const TableNames& copied) {
  Strings reasons;
  for (const schema::ForeignKey& key : draft.catalog.schema.foreign_keys) {
    const TableName child = key.table->table_name();
    for (const auto& [ours, other] : {std::pair(child, key.parent), std::pair(key.parent, child)}) {
      if (contains(copied, ours) && !contains(site.tables(), other) &&
          draft.catalog.copies.find(shadow_of(other)) != nullptr) {
        add_once(reasons,
                 shown(other) + " is being copied by another migration: finish that first");
      }
    }
  }
  return reasons;
}

}  // namespace
}  // namespace copying

using copying::Site;

void make_shadows(Draft& draft, const Shapes& shapes) {
  const Site site(draft);
  if (copying::unmatched_shadows(draft, site, shapes).empty()) {
    return;
  }
  const TableNames copied = copying::tables_of(shapes);
  draft.add("check that no other copy is in the way",
            Proof{Code::other_migration, "cannot copy " + shown(copied),
                  copying::neighbouring_copies(draft, site, copied)});
  if (site.exists) {
    discard_copy(draft);
  }
  Strings statements{statement("create_notes", {{"notes", quote(site.notes)}}),
                     statement("create_faults", {{"faults", quote(site.faults)}}),
                     statement("create_side", {{"view", quote(site.view)}, {"side", "0"}}),
                     statement("create_side", {{"view", quote(site.next_view)}, {"side", "1"}})};
  for (const Shape& shape : shapes) {
    const Table& table = draft.catalog.table(shape.table);
    statements.push_back(
        site.note("table", table.name, copying::fingerprint(table, shape, copied)));
    std::erase_if(draft.objects, [&](const Object& object) {
      return object.table == copying::shadow_of(shape.table) ||
             (object.table == shape.table && is_of_copy(object.name));
    });
  }
  draft.objects.insert({{site.notes}, {site.faults}});
  copying::add_statements(draft, "make the tables and views that steer the copy", statements);
  for (const Shape& shape : shapes) {
    copying::add_shadow(draft, shape);
  }
  site.reach(draft, "made");
}

void fill_shadows(Draft& draft, const Shapes& shapes) {
  const Site site(draft);
  const Shapes ordered = copying::parents_first(draft.catalog, shapes);
  const TableNames copied = copying::tables_of(ordered);
  site.reach(draft, "made");
  TableNames unfilled = copied;
  for (const Shape& shape : ordered) {
    const Strings mirrors = copying::mirror_names(shape.table, false);
    const bool begun = std::ranges::any_of(mirrors, [&](const std::string& name) {
      return draft.has({shape.table, Sort::trigger, name});
    });
    copying::add_acting_keys(draft, site, shape.table, copied, unfilled);
    copying::add_mirror(draft, site, shape, false);
    copying::copy_rows(draft, site, shape, begun);
    std::erase(unfilled, shape.table);
  }
  // A key that closes a cycle comes last, so its shadow has missed the cascades until now.
  TableNames behind;
  for (const Shape& shape : ordered) {
    const auto is_behind = [&](const schema::ForeignKey* key) {
      return copying::acts(*key) && contains(behind, key->parent);
    };
    if (copying::add_acting_keys(draft, site, shape.table, copied, {}) ||
        std::ranges::any_of(draft.catalog.table(shape.table).foreign_keys, is_behind)) {
      behind.push_back(shape.table);
    }
  }
  for (const Shape& shape : ordered) {
    if (contains(behind, shape.table)) {
      copying::copy_rows(draft, site, shape, true);
    }
    copying::add_statements(draft, "gather the statistics of the copy of " + shown(shape.table),
                            {"ANALYZE TABLE " + quote(copying::shadow_of(shape.table))});
  }
  copying::add_statements(draft, "forget the writes that have been mended",
                          {"DELETE FROM " + quote(site.faults)});
  draft.add("wait for the transactions whose snapshots lack the copied rows", Await());
  site.reach(draft, "filled");
}

Strings outdated_shadows(const Draft& draft, const Shapes& shapes) {
  const Site site(draft);
  Strings faults = copying::unmatched_shadows(draft, site, shapes);
  if (!faults.empty() || !site.exists) {
    return each(faults, [](const std::string& fault) {
      return fault + ": run `backfill`, which copies the tables anew";
    });
  }
  for (const Shape& shape : shapes) {
    for (const std::string& name : copying::mirror_names(shape.table, false)) {
      if (site.progress() != "filled" || !draft.has({shape.table, Sort::trigger, name})) {
        add_once(faults, "the copy of " + shown(shape.table) + " is not complete: run `backfill`");
      }
    }
  }
  if (copying::has_faults(draft, site)) {
    faults.emplace_back("a write could not be repeated on a copy: run `backfill`");
  }
  return faults;
}

Proof compare_shadows(const Draft& draft, const Shapes& shapes) {
  return {.queries = each(shapes, [&](const Shape& shape) {
            return copying::comparison(draft.catalog.table(shape.table), shape);
          })};
}

void swap_shadows(Draft& draft, const Shapes& shapes) {
  const Site site(draft);
  for (const Shape& shape : shapes) {
    copying::add_mirror(draft, site, shape, true);
    copying::share_triggers(draft, site, shape.table);
    copying::copy_counter(draft, site, shape);
  }
  const Bindings names{{"seal", quote(site.seal)}, {"faults", quote(site.faults)}};
  draft.change("fail each write that a copy cannot take", site.faults, {statement("seal", names)},
               {{site.faults, Sort::trigger, site.seal.name}});
  copying::add_all_keys(draft, site, copying::tables_of(shapes));
  copying::rename_all(draft, site, shapes);
  copying::later(draft, "restore the names of the keys and triggers, and drop the old tables",
                 [shapes](Draft& fresh) { copying::conclude(fresh, shapes); });
}

Action& rebuild_by_copy(Draft& draft, const std::string& purpose, const TableName& table,
                        const Strings& outline,
                        const std::function<Shapes(const Catalog&)>& shapes) {
  Action& action = copying::later(draft, purpose, [shapes](Draft& fresh) {
    const Shapes wanted = shapes(fresh.catalog);
    if (wanted.empty()) {
      return;
    }
    const std::string names = shown(copying::tables_of(wanted));
    refuse_if_any(Code::unsupported_schema, "cannot copy " + names,
                  obstacles_to_copy(fresh.catalog, wanted));
    make_shadows(fresh, wanted);
    fill_shadows(fresh, wanted);
    Proof proof = compare_shadows(fresh, wanted);
    proof.headline = "the copy of " + names + " cannot be used yet. Run this step again";
    fresh.add("compare the copies with the tables, row for row", proof);
    // The triggers and the children may have changed while the rows were being copied.
    copying::later(fresh, "exchange the tables",
                   [wanted](Draft& last) { swap_shadows(last, wanted); });
  });
  auto& work = std::get<Later>(action.work);
  work.table = table;
  work.outline = outline;
  return action;
}

void settle_copy(Draft& draft) {
  const Site site(draft);
  if (site.exists) {
    copying::later(draft, "finish or take back an interrupted exchange of tables",
                   [](Draft& fresh) {
                     const Site now(fresh);
                     const bool is_over = now.swapped != false || now.progress() == "done with";
                     (is_over ? copying::remove_all : copying::release)(fresh, now);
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
    if (const Site site(fresh); site.exists) {
      copying::remove_all(fresh, site);
    }
  });
}

bool has_copy(const Draft& draft) { return Site(draft).exists; }

}  // namespace idmill::db::migrate::mysql
