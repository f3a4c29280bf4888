#include "db/migrate/steps/alter.hpp"

#include <algorithm>
#include <chrono>
#include <exception>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string_view>
#include <variant>

#include "db/migrate/model/names.hpp"
#include "db/migrate/model/stored.hpp"
#include "db/migrate/steps/facts.hpp"
#include "db/migrate/steps/script.hpp"
#include "db/migrate/steps/steps.hpp"

namespace idmill::db::migrate {
namespace {

/// The columns that the migration's triggers name.
std::vector<ColumnName> needed_columns(const Migration& migration) {
  std::vector<ColumnName> columns;
  if (migration.past_return()) {
    return columns;
  }
  for (const TableName& table : migration.tables()) {
    for (const auto& [column, twin] : migration.twins_in(table)) {
      append(columns, {{table, column}, {table, twin}});
    }
  }
  for (const Parent& parent :
       migration.is_rekey() ? migration.rekey().parents : std::vector<Parent>()) {
    columns.push_back({parent.table, parent.created_at});
    for (const Link& link : parent.links) {
      columns.push_back({link.table, link.type_column});
    }
  }
  return columns;
}

Strings advice_on(const DatabaseError& error, const Migration& migration) {
  constexpr std::string_view needs_no_transaction = "25001";
  constexpr std::string_view types_differ = "42804";
  if (error.sqlstate() == needs_no_transaction) {
    return {"run that statement by itself, without `alter`"};
  }
  if (error.sqlstate() == types_differ && migration.is_rekey() && !migration.past_return() &&
      !migration.rekey().parents.empty()) {
    const Parent& parent = migration.rekey().parents[0];
    return {"the script sees the tables, and not the views. Until `contract`, " +
            shown(parent.table, parent.key) + " is the integer, and a UUID must refer to " +
            shown(parent.id)};
  }
  return {};
}

class Alteration {
 public:
  Alteration(const Driver& driver, Executor& executor, Selection& selection, const Options& options)
      : planner_(*driver.planner),
        runner_(*driver.scripts),
        executor_(executor),
        selection_(selection),
        options_(options),
        script_(read_script(options.script)),
        tables_(runner_.tables_called(script_.altered_names)),
        in_the_way_(script_.altered_names) {
    const std::unique_ptr<Mover> mover = planner_.mover(selection_.migration, Step::alter);
    check_preconditions(*mover, Step::alter);
    damage_before_ = mover->damage();
    for (const ColumnName& name : needed_columns(selection_.migration)) {
      if (const Column* column = mover->draft().live.schema.find(name.table, name.column)) {
        types_before_[name] = column->type;
      }
    }
    executor_.execute(Plan(mover->draft().plan));
  }

  const TableNames& tables() const { return tables_; }

  /// False if a lock did not come in time. Nothing has then changed.
  bool attempt() {
    try {
      return try_transaction();
    } catch (const ViewInTheWay&) {
      in_the_way_.reset();
      return try_transaction();
    }
  }

  /// Nothing may be thrown now, or the script would be run again.
  Strings after_commit() {
    Strings said{"Ran " + count_of(std::ssize(script_.statements), "statement") +
                 " in one transaction."};
    append(said, said_);
    if (selection_.migration.postgresql.published.empty()) {
      said.emplace_back("The migration still holds. It has no published views.");
    }
    try {
      executor_.execute(reconcile(planner_, Step::alter, selection_.migration, options_));
      append(said, each(drift_of(planner_, selection_.migration),
                        [](const std::string& change) { return "Left to do: " + change + "."; }));
    } catch (const Error& error) {
      said.push_back(
          "The script is committed: do not run it again. Run `verify`, as what comes "
          "after it failed: " +
          std::string(error.what()));
    }
    return said;
  }

 private:
  struct ViewInTheWay : std::exception {};

  bool try_transaction() {
    Migration migration = selection_.migration;
    const bool committed = runner_.try_together(tables_, [&] {
      carry_out(migration, [&](Mover& mover) { mover.make_way(in_the_way_); });
      run_script();
      require_sound(migration);
      said_ = carry_out(migration, [](Mover& mover) { mover.publish_again(); });
    });
    if (committed) {
      selection_.migration = migration;
    }
    return committed;
  }

  Strings carry_out(Migration& migration, const std::function<void(Mover&)>& plan) {
    const std::unique_ptr<Mover> mover = planner_.mover(migration, Step::alter);
    plan(*mover);
    return executor_.execute(mover->draft().plan);
  }

  void run_script() {
    runner_.begin_script();
    for (const Script::Statement& statement : script_.statements) {
      run_statement(statement.sql, "line " + std::to_string(statement.line));
    }
    run_statement("SET CONSTRAINTS ALL IMMEDIATE", "at its end");
    runner_.end_script();
  }

  void run_statement(const std::string& sql, const std::string& place) {
    try {
      runner_.run_statement(sql);
    } catch (const DatabaseError& error) {
      if (is_connection_failure(error)) {
        throw;
      }
      // The server says one of these when a view uses what is dropped, or given another type.
      if (in_the_way_ && !selection_.migration.postgresql.published.empty() &&
          (error.sqlstate() == "2BP01" || error.sqlstate() == "0A000")) {
        throw ViewInTheWay();
      }
      Strings reasons{place + ": " + error.what()};
      append(reasons, advice_on(error, selection_.migration));
      refuse(Code::bad_script, "the script failed, so nothing was changed", reasons);
    }
  }

  /// Takes in what the migration can follow. An index is dropped only after the commit.
  Strings follow_script(Migration& migration) {
    if (encode(find_migration(planner_, selection_.named, Step::alter, options_).migration) !=
        encode(migration)) {
      return {shown(state_table(migration.chosen[0])) + " holds its state, and has been changed"};
    }
    Plan plan = reconcile(planner_, Step::alter, migration, options_);
    std::erase_if(plan.actions,
                  [](const Action& action) { return std::holds_alternative<Online>(action.work); });
    executor_.execute(plan);
    carry_out(migration, [](Mover& mover) { check_preconditions(mover, Step::alter); });
    return new_damage(migration);
  }

  Strings new_damage(Migration& migration) {
    const std::unique_ptr<Mover> mover = planner_.mover(migration, Step::alter);
    Strings faults;
    for (const ColumnName& name : needed_columns(migration)) {
      const auto before = types_before_.find(name);
      const Column* column = mover->draft().live.schema.find(name.table, name.column);
      if (before != types_before_.end() && (column == nullptr || column->type != before->second)) {
        add_once(faults, "its triggers need " + shown(name.table, name.column) +
                             " under that name, as " + before->second);
      }
    }
    // What was wrong before must not keep a script from mending something else.
    for (const std::string& fault : faults.empty() ? mover->damage() : Strings()) {
      if (!contains(damage_before_, fault)) {
        faults.push_back(fault);
      }
    }
    return faults;
  }

  void require_sound(Migration& migration) {
    Strings faults;
    try {
      faults = follow_script(migration);
    } catch (const Refusal& refusal) {
      faults = {refusal.what()};
    }
    refuse_if_any(Code::schema_changed,
                  "the script would break the migration, so nothing was changed. After it", faults);
  }

  Planner& planner_;
  ScriptRunner& runner_;
  Executor& executor_;
  Selection& selection_;
  const Options& options_;
  const Script script_;
  const TableNames tables_;
  /// The names of the views that go first, so that the others stay unlocked. None means all.
  std::optional<Strings> in_the_way_;
  Strings damage_before_;
  std::map<ColumnName, std::string> types_before_;
  Strings said_;
};

}  // namespace

Strings alter_schema(const Driver& driver, Executor& executor, Selection& selection,
                     const Options& options, const Listener& listener) {
  if (selection.migration.stage == Stage::absent) {
    refuse(Code::wrong_stage, "cannot alter: no migration of " + shown(selection.named) +
                                  " is under way. Nothing was changed: run the script as usual");
  }
  require_stage(selection.migration, Step::alter, selection.tables());
  Alteration alteration(driver, executor, selection, options);
  Wait wait(listener, options);
  for (auto start = std::chrono::steady_clock::now(); !alteration.attempt();
       start = std::chrono::steady_clock::now()) {
    // The application gets twice as long as it may have been held up.
    const Seconds held = std::chrono::steady_clock::now() - start;
    wait.pause(std::min(2 * held, options.give_up_after), [&] {
      return alteration.tables().empty() ? "a lock that the script needs"
                                         : driver.server->describe_holders({alteration.tables()});
    });
  }
  return alteration.after_commit();
}

}  // namespace idmill::db::migrate
