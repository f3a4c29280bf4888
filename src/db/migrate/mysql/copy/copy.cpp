#include "db/migrate/mysql/copy/copy.hpp"

#include <algorithm>
#include <utility>

#include "db/migrate/mysql/copy/foreign_keys.hpp"
#include "db/migrate/mysql/copy/rows.hpp"
#include "db/migrate/mysql/copy/shadows.hpp"
#include "db/migrate/mysql/sql.hpp"

namespace idmill::db::migrate::mysql {
namespace copying {
namespace {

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

/// The removal of a copy drops whatever has a shadow's name.
Strings taken_names(const Draft& draft, const Site& site, const TableNames& copied) {
  Strings reasons;
  for (const TableName& table : copied) {
    if (draft.catalog.copies.find(shadow_of(table)) != nullptr && !contains(site.tables(), table)) {
      reasons.push_back(shown(shadow_of(table)) +
                        " exists, and this migration did not make it: rename it");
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
  Strings in_the_way = copying::neighbouring_copies(draft, site, copied);
  append(in_the_way, copying::taken_names(draft, site, copied));
  draft.add("check that no other copy is in the way",
            Proof{Code::other_migration, "cannot copy " + shown(copied), in_the_way});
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
  if (site.has_faults(draft.session)) {
    faults.emplace_back("a write could not be repeated on a copy: run `backfill`");
  }
  return faults;
}

Proof compare_shadows(const Draft& draft, const Shapes& shapes, const std::string& cure) {
  return {.queries = each(shapes, [&](const Shape& shape) {
            return copying::comparison(draft.catalog.table(shape.table), shape, cure);
          })};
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

bool has_copy(const Draft& draft) { return Site(draft).exists; }

}  // namespace idmill::db::migrate::mysql
