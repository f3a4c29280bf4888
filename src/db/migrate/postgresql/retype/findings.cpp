#include <algorithm>

#include "db/migrate/postgresql/findings.hpp"
#include "db/migrate/postgresql/retype/column_swap.hpp"
#include "db/migrate/postgresql/retype/rewrites.hpp"
#include "db/migrate/postgresql/sql.hpp"

namespace idmill::db::migrate::postgresql {
namespace {

/// What would still stop a widened column from growing, or would overflow once it has.
Strings numbering_warnings(const Catalog& whole, const Migration& migration) {
  Strings list;
  for (const Conversion& conversion : migration.retype().conversions) {
    const Column& column = whole.column(conversion.table, conversion.column);
    const std::string name = shown(conversion.table, conversion.column);
    const auto& counters = whole.schema.counters;
    const auto own = std::ranges::find(counters, &column, &schema::Counter::column);
    if (own == counters.end()) {
      if (column.primary != 0 && column.default_value.find('(') != std::string::npos) {
        list.push_back(name + " keeps the default " + column.default_value +
                       ": see that it can give a bigint, and so can any sequence behind it");
      }
      continue;
    }
    const SequenceBounds bounds = whole.bounds_of(*own);
    if (bounds.ascends && bounds.most != largest_of(bounds.type) &&
        bounds.most != largest_of(conversion.type)) {
      list.push_back(name + " will still stop at " + bounds.most +
                     ": after switch, run ALTER SEQUENCE " + own->sequence + " NO MAXVALUE");
    }
    for (const schema::Counter& other : counters) {
      if (other.sequence != own->sequence || other.column == nullptr) {
        continue;
      }
      const TableName table = whole.root(other.column->table->table_name());
      if (other.column->most < schema::bigint_max &&
          !migration.has_twin({table, other.column->name})) {
        add_once(list, shown(table, other.column->name) + " stays " + other.column->type +
                           ", and will overflow: it shares the sequence " + own->sequence);
      }
    }
  }
  return list;
}

}  // namespace

Findings retype_findings(const Catalog& catalog, const Migration& migration) {
  Findings found = common_findings(
      catalog, migration, ColumnSwap(catalog, migration), Step::switch_key,
      [&](const TableName& table) {
        return migration.is_in_place(table) ? "widen the column on each subscriber too"
                                            : "before switch, give both columns the new type there";
      });
  if (std::ranges::count(migration.retype().conversions, "ulid", &Conversion::spelling) > 0) {
    found.warnings.emplace_back(
        "from switch on, the ULID columns take and give the text of a UUID");
  }
  if (migration.kind == Target::bigint) {
    found.inventory.insert(found.inventory.begin() + 1,
                           {"How each table changes", describe_routes(catalog, migration)});
    append(found.warnings, numbering_warnings(catalog.session.catalog(), migration));
  }
  return found;
}

Risks with_rewrites(Step step, const Migration& migration, Risks usual) {
  const std::size_t rewritten = rewritten_tables(migration).size();
  const bool has_twins = rewritten < migration.tables().size();
  if (step == Step::switch_key && !migration.is_rekey() && has_twins) {
    usual.breaks.insert(0,
                        "in a table with twins, an INSERT without a column list fails, and "
                        "SELECT * ends with the changed columns; ");
  }
  if (rewritten == 0) {
    return usual;
  }
  if (step == Step::switch_key || step == Step::rollback) {
    usual.breaks +=
        " A REPEATABLE READ or SERIALIZABLE transaction, or a STABLE function, that "
        "begins during the rewrite of a table and then reads it must retry.";
    return usual;
  }
  return has_twins ? usual : Risks{"nothing.", "none beyond a SELECT's."};
}

}  // namespace idmill::db::migrate::postgresql
