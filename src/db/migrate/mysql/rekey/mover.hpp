#pragma once

#include <vector>

#include "db/migrate/mysql/draft.hpp"
#include "db/migrate/steps/mover.hpp"

namespace idmill::db::migrate::mysql {

/// Gives InnoDB tables v7 or v4 keys. Each step's part is in the file of that name.
class RekeyMover final : public Mover {
 public:
  /// With `tentative`, what this mover plans does not go into `planned`.
  RekeyMover(const Catalog& catalog, Migration& migration, Objects& planned, bool tentative)
      : copy_(tentative ? planned : Objects()),
        draft_(catalog, migration, tentative ? copy_ : planned),
        first_stage_(migration.stage) {}

  StepDraft& draft() override { return draft_; }
  std::vector<Proof> preconditions(Step step) override;
  void follow_schema() override;
  Strings drift() override;
  void create_record() override;
  bool lacks_twins() override;
  void add_twins() override;
  Strings triggers_to_guard() override;
  void fill_twins() override;
  void restore_triggers() override;
  Proof proof() override;
  void open_twins() override;
  void record_old_writes() override;
  OldWritesReader old_writes() override;
  void move_keys() override;
  Strings moved_columns() override;
  void prepare_to_drop() override;
  void drop_old_columns() override;
  void swap_back() override;
  void undo() override;

 private:
  Strings obstacles_to_contract();
  Strings obstacles_to_rollback() const;
  /// Gives the twins, which have their indexes, what they lack of their foreign and primary keys.
  void complete_keys();

  Objects copy_;
  Draft draft_;
  /// The stage at which the step found the migration.
  Stage first_stage_;
};

}  // namespace idmill::db::migrate::mysql
