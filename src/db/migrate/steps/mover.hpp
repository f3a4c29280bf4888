#pragma once

#include <optional>
#include <vector>

#include "db/migrate/model/old_writes.hpp"
#include "db/migrate/steps/draft.hpp"

namespace idmill::db::migrate {

/// What the steps ask of an engine, for a rekey or for a retype. A function that returns nothing
/// adds actions to the draft. None moves the stage: the step has set it, and each function says
/// when it stores it. None needs the earlier steps to have been run, only planned.
class Mover {
 public:
  Mover() = default;
  Mover(const Mover&) = delete;
  Mover& operator=(const Mover&) = delete;
  virtual ~Mover() = default;

  virtual StepDraft& draft() = 0;

  /// What must hold before the step changes anything. The step gives each its headline.
  virtual std::vector<Proof> preconditions(Step step) = 0;

  /// Removes the parents that were dropped from the migration. Refuses one that was renamed.
  virtual void forget_dropped_parents() {}
  /// The same for links and retyped columns, and mends what an earlier release left.
  virtual void follow_schema() = 0;

  /// Sentences on each change to the schema that the twins or the published views have not
  /// followed.
  virtual Strings drift() { return {}; }

  /// Makes the state table, with the migration in it.
  virtual void create_record() = 0;
  virtual bool lacks_twins() { return draft().migration.lacks_twins(); }
  /// Adds the twins that are missing, and the triggers that keep them in step.
  virtual void add_twins() = 0;

  /// The user's triggers that only --guard-triggers keeps from firing for the backfill.
  virtual Strings triggers_to_guard() = 0;
  /// Fills the twins and indexes them, with those triggers guarded meanwhile.
  virtual void fill_twins() = 0;
  /// Removes the guards that a killed backfill left.
  virtual void restore_triggers() = 0;

  /// That every twin is right, and is being kept so.
  virtual Proof proof() = 0;
  /// Lets the application write the twins alone.
  virtual void open_twins() {}

  /// Of a rekey: starts the record of writes by integers alone, where triggers are at work without
  /// one. `add_twins` starts it for the triggers that it makes.
  virtual void record_old_writes() {}
  /// Empty for a retype, which has no old build.
  virtual OldWritesReader old_writes() { return {}; }

  /// Makes the twins the keys. It stores the stage with its first change to a key, or before.
  virtual void move_keys() = 0;

  /// Sentences on each table in which a column that keeps its name will have another position.
  virtual Strings moved_columns() { return {}; }
  /// Sentences on each statement that the server knows of, and that goes by position in them.
  virtual Strings positional_statements() { return {}; }
  /// Saves what must outlast the old columns. It stores the stage with its first change, or before.
  virtual void prepare_to_drop() {}
  /// Drops the old columns and the triggers. Its last action stores the stage.
  virtual void drop_old_columns() = 0;
  /// Does the slow work that a step leaves for after its locks.
  virtual void catch_up() {}
  /// What keeps the migration from working, as far as the catalog shows. No row is read.
  virtual Strings damage() { return {}; }
  /// Drops, in one statement, the published views that have these names, or else all.
  virtual void make_way(const std::optional<Strings>& /*names*/) {}
  /// Makes again each published view that is missing or outdated.
  virtual void publish_again() {}
  /// Drops the published views.
  virtual void withdraw() {}

  /// Gives retyped columns their old type again. Its last action stores the stage.
  virtual void swap_back() {}
  /// Removes all else that the migration has made.
  virtual void undo() = 0;
};

}  // namespace idmill::db::migrate
