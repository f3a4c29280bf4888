#pragma once

#include <vector>

#include "db/migrate/mysql/copy/copy.hpp"
#include "db/migrate/steps/mover.hpp"

namespace idmill::db::migrate::mysql {

/// The tables with the migration's columns as BIGINT or, if not `wide`, as they were. A column that
/// has that type already, or has gone, is left out.
Shapes shapes_of(const Catalog& catalog, const Migration& migration, bool wide);

/// Widens keys to BIGINT. InnoDB cannot do that in place, so whole tables are copied, and a column
/// has no twin but itself. `switch` drops the old tables, and `rollback` then copies the rows back.
class RetypeMover final : public Mover {
 public:
  /// With `tentative`, what this mover plans does not go into `planned`.
  RetypeMover(const Catalog& catalog, Migration& migration, Objects& planned, bool tentative)
      : copy_(tentative ? planned : Objects()),
        draft_(catalog, migration, tentative ? copy_ : planned) {}

  StepDraft& draft() override { return draft_; }
  std::vector<Proof> preconditions(Step step) override;
  void follow_schema() override;
  Strings drift() override;
  void create_record() override { draft_.create_record(); }
  void add_twins() override;
  /// The batches write only the copies.
  Strings triggers_to_guard() override { return {}; }
  void fill_twins() override;
  void restore_triggers() override {}
  Proof proof() override;
  void move_keys() override;
  void drop_old_columns() override;
  void swap_back() override;
  void undo() override { discard_copy(draft_); }

 private:
  Shapes shapes(bool wide) const { return shapes_of(draft_.catalog, draft_.migration, wide); }

  Objects copy_;
  Draft draft_;
};

}  // namespace idmill::db::migrate::mysql
