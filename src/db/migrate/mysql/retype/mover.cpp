#include "db/migrate/mysql/retype/mover.hpp"

#include <algorithm>
#include <cstdint>
#include <map>

#include "db/migrate/mysql/sql.hpp"
#include "db/migrate/survey/edges.hpp"

namespace idmill::db::migrate::mysql {
namespace {

/// A display width shows only with ZEROFILL.
std::string widened_type(const Column& column) {
  if (column.type.ends_with("zerofill")) {
    return "bigint" + column.type.substr(column.base_type.size());
  }
  return column.least == 0 ? "bigint unsigned" : "bigint";
}

Strings vanished_columns(const Catalog& catalog, const Migration& migration) {
  Strings faults;
  for (const Conversion& conversion : migration.retype().conversions) {
    const Column* column = catalog.schema.find(conversion.table, conversion.column);
    if (column == nullptr || !is_plain_integer(*column)) {
      faults.push_back(shown(conversion.table, conversion.column) +
                       " has been dropped, renamed or given another type: undo that, or run " +
                       (migration.is_swapped() ? "`contract`" : "`rollback` and begin again"));
    }
  }
  return faults;
}

/// That each column's values, and its counter, fit the type that it had.
Proof fit_of_old_types(const Catalog& catalog, const Migration& migration) {
  static const std::map<std::string, int> widths{
      {"tinyint", 8}, {"smallint", 16}, {"mediumint", 24}, {"int", 32}};
  Proof proof{.code = Code::values_do_not_fit};
  for (const Conversion& conversion : migration.retype().conversions) {
    const std::string& type = conversion.type;
    const std::int64_t count = std::int64_t{1}
                               << widths.at(type.substr(0, type.find_first_of("( ")));
    const std::int64_t least = type.find("unsigned") == std::string::npos ? -count / 2 : 0;
    const std::int64_t most = least + count - 1;
    proof.queries.push_back(
        statement("misfits", {{"title", literal(shown(conversion.table, conversion.column))},
                              {"table", quote(conversion.table)},
                              {"column", quote(conversion.column)},
                              {"type", literal(type)},
                              {"least", std::to_string(least)},
                              {"most", std::to_string(most)}}));
    const Column* column = catalog.schema.find(conversion.table, conversion.column);
    for (const schema::Counter& counter : catalog.schema.counters) {
      if (counter.column == column && counter.state && counter.state->last > most) {
        proof.faults.push_back("the AUTO_INCREMENT of " + shown(conversion.table) +
                               " has passed what " + conversion.type + " can hold");
      }
    }
  }
  return proof;
}

}  // namespace

Shapes shapes_of(const Catalog& catalog, const Migration& migration, bool wide) {
  Shapes shapes;
  for (const Conversion& conversion : migration.retype().conversions) {
    const Column* column = catalog.schema.find(conversion.table, conversion.column);
    if (column == nullptr || !is_plain_integer(*column) || is_bigint(*column) == wide) {
      continue;
    }
    const auto known = std::ranges::find(shapes, conversion.table, &Shape::table);
    Shape& shape = known == shapes.end() ? shapes.emplace_back(Shape{conversion.table}) : *known;
    shape.types[conversion.column] = wide ? widened_type(*column) : conversion.type;
  }
  return shapes;
}

std::vector<Proof> RetypeMover::preconditions(Step step) {
  const Catalog& catalog = draft_.catalog;
  const Migration& migration = draft_.migration;
  const bool backwards = step == Step::rollback;
  if (step == Step::cleanup || migration.is_swapped() != backwards) {
    return {};
  }
  std::vector<Proof> proofs{
      {.code = Code::schema_changed, .faults = vanished_columns(catalog, migration)}};
  if (!backwards) {
    append(proofs[0].faults, unfollowed_keys(catalog, migration));
  }
  if (backwards) {
    proofs.push_back(fit_of_old_types(catalog, migration));
  } else if (step != Step::backfill && migration.stage >= Stage::backfilled) {
    proofs.push_back(
        {.code = Code::schema_changed, .faults = outdated_shadows(draft_, shapes(true))});
  }
  proofs.push_back(
      {.code = Code::dependent_objects, .faults = obstacles_to_copy(catalog, shapes(!backwards))});
  return proofs;
}

// No DDL commits with the state, so the columns' types tell on which side of a swap a kill came.
void RetypeMover::follow_schema() {
  Migration& migration = draft_.migration;
  settle_copy(draft_);
  bool& swapped = migration.retype().swapped;
  if (migration.stage == Stage::rolling_back) {
    return;
  }
  if (vanished_columns(draft_.catalog, migration).empty() && shapes(!swapped).empty()) {
    swapped = !swapped;
    migration.stage = swapped ? Stage::switching : Stage::rolling_back;
    draft_.save("record that the tables were exchanged");
  } else if (!swapped && migration.stage == Stage::switching) {
    migration.stage = Stage::verified;
    draft_.save("record that the tables were not exchanged");
  }
}

Strings RetypeMover::drift() {
  if (draft_.migration.is_swapped() && has_copy(draft_)) {
    return {
        "a step was stopped, and its copies are kept in step until you run it again, or "
        "`contract`"};
  }
  const Shapes ahead = shapes(true);
  return draft_.migration.stage < Stage::backfilled || draft_.migration.is_swapped() ||
                 ahead.empty()
             ? Strings()
             : outdated_shadows(draft_, ahead);
}

void RetypeMover::add_twins() {
  make_shadows(draft_, shapes(true));
  for (Conversion& conversion : draft_.migration.retype().conversions) {
    conversion.expanded = true;
  }
}

void RetypeMover::fill_twins() {
  make_shadows(draft_, shapes(true));
  fill_shadows(draft_, shapes(true));
}

Proof RetypeMover::proof() {
  if (draft_.migration.is_swapped()) {
    draft_.plan.outcome.emplace_back("No rows are left to compare: the old tables are gone.");
    return {};
  }
  return compare_shadows(draft_, shapes(true), "run `backfill`");
}

void RetypeMover::move_keys() {
  if (draft_.migration.is_swapped()) {
    discard_copy(draft_);
    return;
  }
  draft_.save("record that the tables are being exchanged");
  swap_shadows(draft_, shapes(true));
  draft_.migration.retype().swapped = true;
}

void RetypeMover::drop_old_columns() {
  discard_copy(draft_);  // A `rollback` that was stopped has left one.
  draft_.save("record that there is no way back");
}

void RetypeMover::swap_back() {
  if (!draft_.migration.is_swapped()) {
    return;
  }
  const Migration migration = draft_.migration;
  const Strings outline = each(migration.retype().conversions, [](const Conversion& one) {
    return "ALTER TABLE " + quote(one.table) + " MODIFY " + quote(one.column) + " " + one.type;
  });
  rebuild_by_copy(draft_, "copy " + shown(migration.tables()) + " back to the old types",
                  migration.chosen.at(0), outline, [migration](const Catalog& catalog) {
                    return shapes_of(catalog, migration, false);
                  });
  draft_.migration.retype().swapped = false;
}

}  // namespace idmill::db::migrate::mysql
