// Exchanges the tables with their shadows, unless either has changed since they were compared.

#include <algorithm>
#include <utility>

#include "db/migrate/mysql/copy/carried_triggers.hpp"
#include "db/migrate/mysql/copy/foreign_keys.hpp"
#include "db/migrate/mysql/copy/removal.hpp"
#include "db/migrate/mysql/copy/rows.hpp"
#include "db/migrate/mysql/copy/shadows.hpp"
#include "db/migrate/mysql/sql.hpp"

namespace idmill::db::migrate::mysql {
namespace copying {
namespace {

/// The triggers of the tables, and the foreign keys that refer to them.
Strings attachments(const Catalog& catalog, const TableNames& copied) {
  Strings definitions;
  for (const TableName& name : copied) {
    for (const schema::Trigger& trigger : catalog.table(name).triggers) {
      if (!is_of_copy(trigger.name)) {
        definitions.push_back(trigger.definition);
      }
    }
  }
  for (const schema::ForeignKey& key : catalog.schema.foreign_keys) {
    if (contains(copied, key.parent)) {
      append(definitions, {key.table->name, key.name, key.definition});
    }
  }
  return definitions;
}

/// The swap is planned before the rows are compared, which may take hours.
void require_same_schema(Draft& draft, const Shapes& shapes) {
  const auto changes = [session = &draft.session, chosen = draft.migration.chosen, shapes,
                        planned = attachments(draft.catalog, tables_of(shapes))] {
    return on_fresh_catalog(*session, chosen, [&](const Draft& fresh) {
      Strings faults = unmatched_shadows(fresh, Site(fresh), shapes);
      append(faults, obstacles_to_copy(fresh.catalog, shapes));
      if (attachments(fresh.catalog, tables_of(shapes)) != planned) {
        faults.emplace_back("a trigger or a child's foreign key was added, changed or dropped");
      }
      return faults;
    });
  };
  draft.add("check that the schema has not changed meanwhile",
            Proof{.code = Code::schema_changed,
                  .headline = "the schema changed during this step. Run it again",
                  .search = changes});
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
    if (from == nullptr || to == nullptr ||
        fingerprint(*from, shape, copied) != prints[shape.table.name] ||
        !are_triggers_shared(site, *from, *to) ||
        !std::ranges::all_of(mirror_names(shape.table, false), is_there) ||
        !are_children_shared(draft.catalog, copied, from->table_name(), to->table_name())) {
      faults.push_back(shown(shape.table) + " was altered, or got another trigger or child");
    } else if (draft.session.scan(emptied(*from, shape, from->table_name(), to->table_name()))
                   .at(0)
                   .at(0)
                   .boolean()) {
      faults.push_back(shown(shape.table) + " was truncated");
    }
  }
  if (site.has_faults(draft.session)) {
    faults.emplace_back("a write could not be repeated on a copy");
  }
  return faults;
}

/// The children and grandchildren of the tables, other than themselves.
TableNames descendants(const Catalog& catalog, const TableNames& copied) {
  TableNames family = copied;
  for (int generation = 0; generation < 2; ++generation) {
    const TableNames parents = family;
    for (const schema::ForeignKey& key : catalog.schema.foreign_keys) {
      if (contains(parents, key.parent)) {
        add_once(family, key.table->table_name());
      }
    }
  }
  std::erase_if(family, [&](const TableName& table) { return contains(copied, table); });
  return family;
}

/// MariaDB renames table by table, each under InnoDB's locks on it, its children and the
/// statistics. If such a wait times out, so can the undoing, and the table is left unusable. So
/// those waits get time, and the metadata locks keep out all who could make them long: to rename a
/// missing table to a descendant's name does nothing but lock that.
Strings renaming(const Session& session, Strings moves, const TableNames& kept_out) {
  for (const TableName& table : kept_out) {
    moves.push_back(quote(stopover_of(table)) + " TO " + quote(table));
  }
  const std::string rename =
      (kept_out.empty() ? "RENAME TABLE " : "RENAME TABLE IF EXISTS ") + join(moves, ",\n  ");
  return session.is_mariadb() ? Strings{"SET SESSION innodb_lock_wait_timeout = 10", rename}
                              : Strings{rename};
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
  TableNames locked = tables_of(shapes);
  const TableNames kept_out =
      draft.session.is_mariadb() ? descendants(draft.catalog, locked) : TableNames();
  append(locked, kept_out);
  draft.add("exchange " + shown(tables_of(shapes)) + " with the copies",
            Change{.locks = {locked},
                   .statements = renaming(draft.session, moves, kept_out),
                   .transactional = false,
                   .inner_statements = moves.size(),
                   .is_due = is_due});
}

void conclude(Draft& draft, const Shapes& shapes) {
  const Site site(draft);
  Strings faults = late_changes(draft, site, shapes);
  if (site.swapped != true) {
    call_off_swap(draft, site);
    faults.emplace_back("the tables were not exchanged");
    draft.add("say why",
              Proof{Code::schema_changed,
                    "the copies fell out of date at the last moment. Run this step again", faults});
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

}  // namespace
}  // namespace copying

void swap_shadows(Draft& draft, const Shapes& shapes) {
  const copying::Site site(draft);
  copying::require_same_schema(draft, shapes);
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

}  // namespace idmill::db::migrate::mysql
