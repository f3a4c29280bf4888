#pragma once

#include <string>

#include "db/migrate/postgresql/draft.hpp"
#include "db/migrate/steps/mover.hpp"

namespace idmill::db::migrate::postgresql {

/// What a rekey and a retype do alike.
class PostgresqlMover : public Mover {
 public:
  PostgresqlMover(const Catalog& catalog, Migration& migration) : draft_(catalog, migration) {}

  StepDraft& draft() final { return draft_; }
  void create_record() final;
  Strings triggers_to_guard() final;
  void restore_triggers() final;
  /// Validates the foreign keys, refreshes the views and analyzes the statistics that were made
  /// again.
  void catch_up() override;
  Strings drift() override;
  Strings damage() override;
  Strings moved_columns() final;
  Strings positional_statements() final;

 protected:
  /// That the backfill can update every table.
  Proof tables_are_writable() const;
  /// That the migration's triggers are there, and enabled.
  Proof triggers_are_at_work() const;
  /// Adds a refusal if a function would pass the value of a new twin on to another table.
  void check_spread_of_twins();
  /// The statements that add a twin. It has no default, so they touch no row.
  Strings add_twin(const TableName& table, const std::string& column,
                   const std::string& twin) const;
  /// Runs the statements, and drops the table's scratch objects and these twins.
  void drop_twins(const TableName& table, const Strings& first, const Strings& twins);

  /// Whether the user has dropped a link or a retyped column, which the migration then forgets.
  /// Refuses if it was renamed instead. `function` is that of one of its triggers.
  bool was_dropped(const ColumnName& name, const std::string& twin, bool expanded,
                   const std::string& function);
  void follow_grants();
  void unchoose_if_dropped(const TableName& table);
  /// An earlier release left the state and these maps as open as default privileges made them.
  void close_own_tables(const TableNames& maps);

  Draft draft_;
};

}  // namespace idmill::db::migrate::postgresql
