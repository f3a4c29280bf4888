#include <algorithm>
#include <utility>

#include "db/migrate/steps/facts.hpp"
#include "db/migrate/steps/quiet.hpp"
#include "db/migrate/steps/steps.hpp"

namespace idmill::db::migrate {
namespace {

/// After a retype's `switch`, the old values are in the twins.
Strings columns_to_drop(const Migration& migration) {
  return each(migration.replaced_columns(), [&](const ColumnName& name) {
    if (migration.is_in_place(name.table) || is_by_copy(migration)) {
      return shown(name.table, name.column) + " as its old type";
    }
    return shown(name.table, migration.is_rekey() ? name.column
                                                  : migration.twins_in(name.table).at(name.column));
  });
}

void require_consent(StepDraft& draft) {
  const Migration& migration = draft.migration;
  draft.add("check that --yes was given",
            Proof{Code::not_confirmed,
                  "contract cannot be rolled back. Confirm with --yes that nothing reads or writes "
                  "these",
                  draft.live.options.confirmed ? Strings() : columns_to_drop(migration)});
}

}  // namespace

Proof consent_to_moves(Mover& mover) {
  if (mover.draft().live.options.reorder_columns) {
    return {Code::dependent_objects,
            "contract would move columns, and this SQL goes by their position",
            mover.positional_statements()};
  }
  return {Code::not_confirmed,
          "contract would move columns, so an INSERT or COPY without a column list would fill the "
          "wrong ones. Confirm with --reorder-columns that no SQL goes by position in these",
          mover.moved_columns()};
}

void plan_contract(Planner& planner, Mover& mover) {
  StepDraft& draft = mover.draft();
  Migration& migration = draft.migration;
  if (!migration.past_return()) {
    check_preconditions(mover, Step::contract);
    require_settled_links(planner, draft, Step::contract);
    require_consent(draft);
    if (Proof moves = consent_to_moves(mover); !moves.faults.empty()) {
      draft.add("check that columns may move", std::move(moves));
    }
    require_quiet(mover);
    // The integers of a rekey are the last evidence of which row a link means.
    if (migration.is_rekey()) {
      require_verified(mover);
    }
    migration.stage = Stage::contracting;
    mover.prepare_to_drop();
  }
  if (std::exchange(migration.stage, Stage::contracted) != Stage::contracted) {
    mover.drop_old_columns();
  }
  mover.catch_up();
  const bool had_no_twins = std::ranges::all_of(migration.tables(), [&](const TableName& table) {
    return is_by_copy(migration) || migration.is_in_place(table);
  });
  draft.plan.outcome.emplace_back(had_no_twins ? "The new types are final."
                                               : "The old columns and the triggers are gone.");
  append(draft.plan.outcome, describe_maps(migration));
}

}  // namespace idmill::db::migrate
