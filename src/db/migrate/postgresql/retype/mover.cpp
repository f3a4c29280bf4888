#include <algorithm>
#include <utility>

#include "db/migrate/postgresql/filling.hpp"
#include "db/migrate/postgresql/late_columns.hpp"
#include "db/migrate/postgresql/object_names.hpp"
#include "db/migrate/postgresql/positions.hpp"
#include "db/migrate/postgresql/retype/column_swap.hpp"
#include "db/migrate/postgresql/retype/conversions.hpp"
#include "db/migrate/postgresql/retype/mover.hpp"
#include "db/migrate/postgresql/retype/rewrites.hpp"
#include "db/migrate/postgresql/retype/snapshot_guard.hpp"
#include "db/migrate/postgresql/sql.hpp"

namespace idmill::db::migrate::postgresql {
namespace {

class RetypeMover final : public PostgresqlMover {
 public:
  RetypeMover(const Catalog& catalog, Migration& migration)
      : PostgresqlMover(catalog, migration),
        migration_(migration),
        kind_(migration.kind),
        conversions_(migration.retype().conversions) {}

  std::vector<Proof> preconditions(Step step) override {
    if (step == Step::backfill) {
      return {tables_are_writable()};
    }
    if (step == Step::verify || step == Step::cleanup || step == Step::alter ||
        (step == Step::switch_key && migration_.is_swapped())) {
      return {};
    }
    if (step == Step::contract || (step == Step::rollback && !migration_.is_swapped())) {
      return {{.code = Code::dependent_objects,
               .faults = obstacles_to_dropping(
                   dependents_of(draft_.catalog, migration_, added_columns(migration_), {}))}};
    }
    swap_ = std::make_unique<ColumnSwap>(draft_.catalog, migration_);
    const Proof movable{.code = Code::dependent_objects, .faults = swap_->obstacles()};
    std::vector proofs = step == Step::rollback ? std::vector{values_fit_old_types(), movable}
                                                : std::vector{movable};
    if (!rewritten_tables(migration_).empty()) {
      proofs.push_back(rewrites_are_quick(draft_.catalog, migration_));
    }
    return proofs;
  }

  void follow_schema() override {
    Strings statements;
    std::erase_if(conversions_, [&](const Conversion& each) {
      const Bindings bindings = bindings_of(each);
      refuse_if_key_was_renamed(each);
      const bool dropped =
          was_dropped({each.table, each.column}, each.twin, each.expanded, bindings.at("convert"));
      append(statements, dropped ? drop_functions(bindings, {"convert"}) : Strings());
      return dropped;
    });
    if (!statements.empty()) {
      draft_.commit("forget the dropped columns", {}, statements);
    }
    follow_grants();
    guard_late_columns(draft_);
    close_own_tables({});
  }

  void add_twins() override {
    check_spread_of_twins();
    for (const TableName& table : migration_.tables()) {
      Strings statements;
      for (const auto& [column, twin] : twins_in_order(draft_.catalog, migration_, table)) {
        append(statements, expand({table, column}));
      }
      if (!statements.empty()) {
        draft_.commit("add the twins of " + shown(table), {{table}}, statements);
      }
    }
  }

  void fill_twins() override {
    Filling filling(draft_);
    for (const TableName& table : migration_.tables()) {
      filling.fill_table(table, assignments_in(table));
    }
    filling.finish();
  }

  Proof proof() override {
    Proof proof = triggers_are_at_work();
    for (const Conversion& conversion : conversions_) {
      if (!migration_.is_swapped() && !conversion.in_place) {
        append(proof.queries, value_proofs(draft_.catalog, migration_, conversion));
        proof.queries.push_back(
            statement("conversion_proof", conversion_bindings(kind_, conversion, "c")));
      }
    }
    return proof;
  }

  void move_keys() override { swap_columns(); }
  void swap_back() override { swap_columns(); }

  void drop_old_columns() override {
    TableNames tables = migration_.tables();
    std::erase_if(tables, [&](const TableName& table) { return migration_.is_in_place(table); });
    Strings statements{drop_late_column_guard(migration_)};
    for (const TableName& table : tables) {
      append(statements, draft_.drop_scratch(table));
    }
    for (const Conversion& conversion : conversions_) {
      if (!conversion.in_place) {
        append(statements, drop_functions(bindings_of(conversion), {"convert"}));
        statements.push_back(alter(conversion.table, "DROP COLUMN " + quote(conversion.twin)));
      }
    }
    draft_.commit("drop the old columns", {tables}, statements);
  }

  void catch_up() override {
    const bool was_rewritten = rewrites_ || has_snapshot_guard(draft_);
    // ALTER TYPE discards a column's statistics.
    for (const TableName& table : was_rewritten ? rewritten_tables(migration_) : TableNames()) {
      draft_.add("analyze " + shown(table), Online{{"ANALYZE " + quote(table)}});
    }
    PostgresqlMover::catch_up();
    if (was_rewritten) {
      drop_snapshot_guard(draft_);
    }
  }

  void undo() override {
    for (const TableName& table : migration_.tables()) {
      Strings statements;
      Strings twins;
      for (Conversion& conversion : conversions_) {
        if (conversion.table == table && std::exchange(conversion.expanded, false) &&
            !conversion.in_place) {
          append(statements, drop_functions(bindings_of(conversion), {"convert"}));
          twins.push_back(conversion.twin);
        }
      }
      drop_twins(table, statements, twins);
    }
    unguard_late_columns(draft_);
  }

 private:
  /// The statements that add the column's twin and its trigger, if it needs them yet.
  Strings expand(const ColumnName& name) {
    Conversion& conversion = *std::ranges::find(conversions_, name, [](const Conversion& one) {
      return ColumnName{one.table, one.column};
    });
    if (std::exchange(conversion.expanded, true) || conversion.in_place) {
      return {};
    }
    Strings statements = add_twin(conversion.table, conversion.column, conversion.twin);
    statements.push_back(convert_function(draft_, conversion));
    for (const TableName& table : draft_.catalog.trigger_holders(conversion.table)) {
      statements.push_back(statement("convert_trigger",
                                     bindings_of(conversion) + Bindings{{"child", quote(table)}}));
    }
    return statements;
  }

  void swap_columns() {
    if (!swap_) {
      return;
    }
    const Migration before = migration_;
    Change& change = swap_->plan(draft_);
    rewrites_ = !rewritten_tables(before).empty();
    if (rewrites_) {
      expect_rewrites(draft_.catalog, before, change);
      guard_snapshots(draft_, change);
    }
  }

  /// A column without a twin has no trigger to tell a new name from a drop. But a key is still
  /// there.
  void refuse_if_key_was_renamed(const Conversion& conversion) const {
    const Table* table = draft_.catalog.schema.find(conversion.table);
    if (!conversion.in_place || table == nullptr || table->find(conversion.column) != nullptr ||
        !contains(migration_.chosen, conversion.table)) {
      return;
    }
    for (const Column* key : table->primary_key()) {
      if (!migration_.has_twin({conversion.table, key->name})) {
        refuse(Code::schema_changed, shown(conversion.table, conversion.column) +
                                         " was renamed during the migration: undo that");
      }
    }
  }

  Assignments assignments_in(const TableName& table) const {
    Assignments set;
    for (const Conversion& conversion : conversions_) {
      if (conversion.table == table && !conversion.in_place) {
        const Bindings bindings = conversion_bindings(kind_, conversion, "c");
        set.columns.push_back(conversion.twin);
        set.values.push_back(bindings.at("forward"));
        set.unfilled.push_back(fill("c.{twin} IS DISTINCT FROM {forward}", bindings));
      }
    }
    set.unfilled_row = set.unfilled;
    return set;
  }

  Proof values_fit_old_types() const {
    Proof fit{.code = Code::values_do_not_fit};
    for (const Conversion& conversion : conversions_) {
      const Bindings bindings = conversion_bindings(kind_, conversion, "c");
      fit.queries.push_back(
          statement(conversion.in_place ? "rewrite_fit_proof" : "fit_proof", bindings));
      const Column* column = &draft_.catalog.column(conversion.table, conversion.column);
      for (const schema::Counter& counter : draft_.catalog.schema.counters) {
        if (counter.column == column && !conversion.sequence_type.empty()) {
          const std::string& type =
              conversion.sequence_capped ? conversion.type : conversion.sequence_type;
          const Bindings limit{{"sequence", counter.sequence},
                               {"largest", largest_of(type)},
                               {"type_name", literal(type)}};
          fit.queries.push_back(statement("sequence_fit_proof", bindings + limit));
        }
      }
    }
    return fit;
  }

  Migration& migration_;
  const Target kind_;
  std::vector<Conversion>& conversions_;
  /// Read by the preconditions of a step that exchanges the columns. Null in any other.
  std::unique_ptr<ColumnSwap> swap_;
  /// Whether this step rewrites a table.
  bool rewrites_ = false;
};

}  // namespace

std::unique_ptr<Mover> retype_mover(const Catalog& catalog, Migration& migration) {
  return std::make_unique<RetypeMover>(catalog, migration);
}

}  // namespace idmill::db::migrate::postgresql
