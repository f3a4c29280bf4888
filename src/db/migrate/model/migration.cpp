#include "db/migrate/model/migration.hpp"

#include <algorithm>
#include <set>

namespace idmill::db::migrate {
namespace {

struct TwinPair {
  const TableName& table;
  const std::string& column;
  const std::string& twin;
  bool expanded;
  /// The old column outlasts `contract`.
  bool stays = false;
  /// `expand` does not add the twin: it is older than the migration, or none is needed.
  bool not_added = false;
};

/// Calls `visit` for each column that has a twin, the parents' keys first.
template <class Visit>
void for_each_pair(const Migration& migration, Visit visit) {
  if (!migration.is_rekey()) {
    for (const Conversion& each : migration.retype().conversions) {
      visit(TwinPair{each.table, each.column, each.twin, each.expanded, false, each.in_place});
    }
    return;
  }
  for (const Parent& parent : migration.rekey().parents) {
    visit(TwinPair{parent.table, parent.key, parent.id, parent.expanded, false, parent.adopted});
  }
  for (const Parent& parent : migration.rekey().parents) {
    for (const Link& link : parent.links) {
      visit(TwinPair{link.table, link.column, link.twin, link.expanded, link.keeps_integer,
                     link.inherits_twin});
    }
  }
}

}  // namespace

const Parent* Rekey::parent_of(const TableName& table) const {
  const auto found = std::ranges::find(parents, table, &Parent::table);
  return found == parents.end() ? nullptr : &*found;
}

std::vector<const Link*> Rekey::links_on(const ColumnName& column) const {
  std::vector<const Link*> links;
  for (const Parent& parent : parents) {
    for (const Link& link : parent.links) {
      if (link.table == column.table && link.column == column.column) {
        links.push_back(&link);
      }
    }
  }
  return links;
}

Migration::Migration(Target new_kind) : kind(new_kind) {
  if (kind == Target::bigint || kind == Target::uuid) {
    change = Retype();
  }
}

bool Migration::lacks_twins() const {
  bool lacks = false;
  for_each_pair(*this, [&](const TwinPair& pair) { lacks = lacks || !pair.expanded; });
  return lacks;
}

bool Migration::is_in_place(const TableName& table) const {
  return !is_rekey() && std::ranges::any_of(retype().conversions, [&](const Conversion& each) {
    return each.in_place && each.table == table;
  });
}

bool Migration::past_expanding() const {
  return is_swapped() || stage == Stage::switching || stage >= Stage::contracting;
}

bool Migration::has_work_left() const {
  return stage != Stage::contracted || !postgresql.published.empty() ||
         !postgresql.unfilled_views.empty();
}

TableNames Migration::tables() const {
  TableNames all;
  std::set<TableName> seen;
  for_each_pair(*this, [&](const TwinPair& pair) {
    if (seen.insert(pair.table).second) {
      all.push_back(pair.table);
    }
  });
  return all;
}

Twins Migration::twins_in(const TableName& table) const {
  Twins twins;
  for_each_pair(*this, [&](const TwinPair& pair) {
    if (pair.table == table) {
      twins[pair.column] = pair.twin;
    }
  });
  return twins;
}

Twins Migration::replaced_in(const TableName& table) const {
  Twins twins = twins_in(table);
  for_each_pair(*this, [&](const TwinPair& pair) {
    if (pair.stays && pair.table == table) {
      twins.erase(pair.column);
    }
  });
  return twins;
}

std::vector<ColumnName> Migration::replaced_columns() const {
  std::vector<ColumnName> columns;
  for (const TableName& table : tables()) {
    for (const auto& [column, twin] : replaced_in(table)) {
      columns.push_back({table, column});
    }
  }
  return columns;
}

std::vector<ColumnName> Migration::kept_columns() const {
  std::vector<ColumnName> columns;
  for_each_pair(*this, [&](const TwinPair& pair) {
    if (pair.stays) {
      add_once(columns, ColumnName{pair.table, pair.column});
    }
  });
  return columns;
}

Strings Migration::added_to(const TableName& table) const {
  Twins twins = twins_in(table);
  for_each_pair(*this, [&](const TwinPair& pair) {
    if (pair.not_added && pair.table == table) {
      twins.erase(pair.column);
    }
  });
  return each(twins, &Twins::value_type::second);
}

}  // namespace idmill::db::migrate
