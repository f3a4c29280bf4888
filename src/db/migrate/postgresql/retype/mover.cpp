#include <utility>

#include "db/migrate/postgresql/filling.hpp"
#include "db/migrate/postgresql/object_names.hpp"
#include "db/migrate/postgresql/retype/column_swap.hpp"
#include "db/migrate/postgresql/retype/conversions.hpp"
#include "db/migrate/postgresql/retype/mover.hpp"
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
    return step == Step::rollback ? std::vector{values_fit_old_types(), movable}
                                  : std::vector{movable};
  }

  void follow_schema() override {
    Strings statements;
    std::erase_if(conversions_, [&](const Conversion& each) {
      const Bindings bindings = bindings_of(each);
      const bool dropped =
          was_dropped({each.table, each.column}, each.twin, each.expanded, bindings.at("convert"));
      append(statements, dropped ? drop_functions(bindings, {"convert"}) : Strings());
      return dropped;
    });
    if (!statements.empty()) {
      draft_.commit("forget the dropped columns", {}, statements);
    }
    follow_grants();
    close_own_tables({});
  }

  void add_twins() override {
    for (Conversion& conversion : conversions_) {
      if (std::exchange(conversion.expanded, true)) {
        continue;
      }
      Strings statements = add_twin(conversion.table, conversion.column, conversion.twin);
      statements.push_back(convert_function(draft_, conversion));
      for (const TableName& table : draft_.catalog.trigger_holders(conversion.table)) {
        statements.push_back(statement(
            "convert_trigger", bindings_of(conversion) + Bindings{{"child", quote(table)}}));
      }
      draft_.commit("add " + shown(conversion.table, conversion.twin), {{conversion.table}},
                    statements);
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
      if (!migration_.is_swapped()) {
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
    Strings statements;
    for (const TableName& table : migration_.tables()) {
      append(statements, draft_.drop_scratch(table));
    }
    for (const Conversion& conversion : conversions_) {
      append(statements, drop_functions(bindings_of(conversion), {"convert"}));
      statements.push_back(alter(conversion.table, "DROP COLUMN " + quote(conversion.twin)));
    }
    draft_.commit("drop the old columns", {migration_.tables()}, statements);
  }

  void undo() override {
    for (const TableName& table : migration_.tables()) {
      Strings statements;
      Strings twins;
      for (Conversion& conversion : conversions_) {
        if (conversion.table == table && std::exchange(conversion.expanded, false)) {
          append(statements, drop_functions(bindings_of(conversion), {"convert"}));
          twins.push_back(conversion.twin);
        }
      }
      drop_twins(table, statements, twins);
    }
  }

 private:
  void swap_columns() {
    if (swap_) {
      swap_->plan(draft_);
    }
  }

  Assignments assignments_in(const TableName& table) const {
    Assignments set;
    for (const Conversion& conversion : conversions_) {
      if (conversion.table == table) {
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
      fit.queries.push_back(statement("fit_proof", bindings));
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
};

}  // namespace

std::unique_ptr<Mover> retype_mover(const Catalog& catalog, Migration& migration) {
  return std::make_unique<RetypeMover>(catalog, migration);
}

}  // namespace idmill::db::migrate::postgresql
