#include <algorithm>
#include <utility>

#include "db/migrate/postgresql/object_names.hpp"
#include "db/migrate/postgresql/rekey/mover.hpp"
#include "db/migrate/postgresql/rekey/old_writes.hpp"
#include "db/migrate/postgresql/rekey/triggers.hpp"
#include "db/migrate/postgresql/sql.hpp"

namespace idmill::db::migrate::postgresql {
namespace {

bool twin_exists(const Migration& migration, const Link& link) {
  return std::ranges::any_of(migration.rekey().parents, [&](const Parent& parent) {
    return std::ranges::any_of(parent.links, [&](const Link& other) {
      return other.expanded && other.table == link.table && other.twin == link.twin;
    });
  });
}

}  // namespace

void RekeyMover::expand_links(Parent& parent) {
  for (Link& link : parent.links) {
    if (link.expanded) {
      continue;
    }
    Strings statements = link.inherits_twin || twin_exists(draft_.migration, link)
                             ? Strings()
                             : add_twin(link.table, link.column, link.twin);
    append(statements, create_link_triggers(draft_, parent, link));
    link.expanded = true;
    draft_.commit("add " + shown(link.table, link.twin), {{link.table}}, statements);
  }
  if (!parent.links.empty()) {
    draft_.change("let a replaced row of " + shown(parent.table) + " keep its children",
                  {{parent.table}}, replace_relink_trigger(draft_, parent));
  }
}

// One table at a time: holding one lock while waiting for another could deadlock.
void RekeyMover::add_twins() {
  if (const Strings clocks = create_clocks(draft_, false); !clocks.empty()) {
    draft_.change("start to record writes by integers alone", {}, clocks);
  }
  for (Parent& parent : draft_.migration.rekey().parents) {
    if (std::exchange(parent.expanded, true)) {
      draft_.change("tell the triggers of " + shown(parent.table) + " of the new links", {},
                    trigger_functions(draft_, parent));
      continue;
    }
    Strings statements = parent.adopted ? Strings() : add_twin(parent.table, parent.key, parent.id);
    append(statements, create_mint_trigger(draft_, parent));
    draft_.commit("add " + shown(parent.table, parent.id), {{parent.table}}, statements);
  }
  for (Parent& parent : draft_.migration.rekey().parents) {
    expand_links(parent);
  }
}

}  // namespace idmill::db::migrate::postgresql
