#include "db/migrate/mysql/rekey/bindings.hpp"
#include "db/migrate/mysql/rekey/mover.hpp"
#include "db/migrate/mysql/rekey/old_writes.hpp"
#include "db/migrate/mysql/rekey/rebuilds.hpp"
#include "db/migrate/mysql/rekey/triggers.hpp"
#include "db/migrate/mysql/sql.hpp"

namespace idmill::db::migrate::mysql {
namespace {

/// A twin that will be NOT NULL is so from the start, with the nil UUID for "not filled": to make
/// it so later would rebuild the table. It follows its integer, whose place it will take.
void add_twins_to(Draft& draft, const TableName& table) {
  const Table& live = draft.catalog.table(table);
  Strings clauses;
  std::vector<Object> made;
  const auto add = [&](const std::string& integer, const std::string& twin, bool not_null,
                       const Bindings& bindings) {
    const Object column{table, Sort::column, twin};
    if (draft.has(column) || contains(made, column)) {
      return false;
    }
    made.push_back(column);
    clauses.push_back(
        "ADD COLUMN " + quote(twin) +
        fill(not_null ? " {type} NOT NULL DEFAULT {nil} INVISIBLE" : " {type} NULL INVISIBLE",
             bindings) +
        (draft.catalog.places_columns(live) ? " AFTER " + quote(integer) : ""));
    return true;
  };
  for (const Parent& parent : draft.migration.rekey().parents) {
    const Bindings bindings = bindings_of(draft.catalog, parent);
    if (parent.table == table) {
      add(parent.key, parent.id, true, bindings);
    }
    for (const Link& link : parent.links) {
      if (link.table == table && add(link.column, link.twin, link.not_null, bindings) &&
          needs_filler(draft.catalog, link)) {
        clauses.push_back("ALTER COLUMN " + quote(link.column) + " SET DEFAULT 0");
      }
    }
  }
  const Strings names = each(made, [&](const Object& twin) { return shown(table, twin.name); });
  if (!made.empty() && draft.catalog.adds_instantly(live)) {
    draft.change("add " + join(names, ", "), table, {alter(table, clauses, Effort::instant)}, made,
                 {}, Effort::instant);
  } else if (!made.empty()) {
    rebuild(draft, "add " + join(names, ", "), {.table = table, .clauses = clauses}, made);
  }
}

}  // namespace

void RekeyMover::create_record() { draft_.create_record(); }

bool RekeyMover::lacks_twins() { return Mover::lacks_twins() || !missing_triggers(draft_).empty(); }

void RekeyMover::add_twins() {
  create_clocks(draft_);
  install_triggers(draft_, Duty::hold);
  for (const TableName& table : draft_.migration.tables()) {
    add_twins_to(draft_, table);
  }
  install_pair_triggers(draft_);
  for (Parent& parent : draft_.migration.rekey().parents) {
    parent.expanded = true;
    for (Link& link : parent.links) {
      link.expanded = true;
    }
  }
}

}  // namespace idmill::db::migrate::mysql
