#include <algorithm>
#include <map>
#include <optional>

#include "db/migrate/engine.hpp"
#include "db/migrate/mysql/findings.hpp"
#include "db/migrate/mysql/guards.hpp"
#include "db/migrate/mysql/sql.hpp"
#include "db/migrate/mysql/steps.hpp"
#include "db/migrate/mysql/survey.hpp"
#include "db/migrate/mysql/triggers.hpp"
#include "db/migrate/names.hpp"
#include "db/migrate/stored_options.hpp"

namespace idmill::db::migrate {
namespace mysql {
namespace {

/// False if every child is there. A child's triggers go with it, and nothing else names it.
bool forget_dropped_children(Draft& draft) {
  std::size_t dropped = 0;
  for (Parent& parent : draft.state.parents) {
    dropped += std::erase_if(parent.links, [&](const Link& link) {
      if (draft.catalog.schema.find(link.table)) {
        return false;
      }
      draft.plan.notes.push_back(shown(link.table) +
                                 " was dropped, and is no longer part of the migration");
      return true;
    });
  }
  return dropped > 0;
}

/// A migration stays within one database, whose dump may have been restored under another name.
void move_to(const std::string& database, State& state) {
  for (TableName& table : state.chosen) {
    table.schema = database;
  }
  for (ColumnName& column : state.unrelated) {
    column.table.schema = database;
  }
  for (Parent& parent : state.parents) {
    parent.table.schema = database;
    for (Link& link : parent.links) {
      link.table.schema = database;
    }
  }
}

class MysqlPlanner final : public Planner {
 public:
  explicit MysqlPlanner(Session& session) : session_(session) {}

  TableNames named_tables() override {
    // The catalog is read later, once this run has its turn.
    TableNames present;
    for (const Row& row : session_.read("table_names")) {
      present.push_back({session_.database(), row[0].text()});
    }
    std::ranges::sort(present);
    TableNames tables;
    for (const std::string& spelling : session_.options().tables) {
      add_once(tables, table_among(present, session_.database(), spelling));
    }
    for (const TableName& table : present) {
      if (session_.options().all && !is_own(table.name)) {
        tables.push_back(table);
      }
    }
    return tables;
  }

  std::vector<State> stored_states(const TableNames& /*named*/) override {
    std::vector<State> states;
    for (const Row& row : session_.read("state_tables")) {
      const TableName table{session_.database(), row[0].text()};
      const Rows rows =
          session_.scan("SELECT format, state FROM " + quote(table) + " ORDER BY format DESC");
      states.push_back(state_in(table, rows, [&](State& state) { move_to(table.schema, state); }));
    }
    return states;
  }

  std::vector<PassedOver> survey(State& state, const TableNames& named,
                                 const std::vector<State>& others) override {
    return mysql::survey(catalog(), state, named, others);
  }

  Plan reconcile(State& state, Step step) override {
    if (step != Step::status && step != Step::rollback && !state.irreversible) {
      require_row_log(session_);
    }
    Objects objects = objects_of(catalog().schema);
    Draft draft(catalog(), state, objects);
    if (state.stage == Stage::absent) {
      dismiss_unrelated(catalog(), state);
      return {};
    }
    if (!state.irreversible) {
      require_same_options(catalog(), state, step);
    }
    if (state.irreversible || step == Step::status) {
      return {};
    }
    if (state.stage != Stage::rolling_back) {
      require_ids(catalog(), state);
    }
    require_same_tables(catalog(), state);
    const bool forgot = forget_dropped_children(draft);
    if (dismiss_unrelated(catalog(), state) || forgot) {
      draft.save();
    }
    // A backfill that was killed leaves its guards.
    if (step != Step::backfill) {
      restore_triggers(draft);
    }
    return to_be_run(std::move(draft.plan));
  }

  Plan plan(Step step, State& state) override {
    session_.keep_state_in(state_table(state.chosen.at(0)));
    // `plan` runs nothing, so each step must see what the earlier ones would have made.
    if (!session_.read_only() || !planned_) {
      planned_ = objects_of(catalog().schema);
    }
    Objects aside = *planned_;
    Draft draft(catalog(), state, step >= Step::rollback ? aside : *planned_);
    plan_step(step, draft);
    return to_be_run(std::move(draft.plan));
  }

  Findings findings(const State& state) override { return mysql::findings(catalog(), state); }

  Risks risks(Step step, const State& state) override { return mysql::risks(step, state); }

  Strings facts(const State& state, const TableNames& named) override {
    return mysql::facts(catalog(), state, named);
  }

 private:
  const Catalog& catalog() { return catalog_ ? *catalog_ : catalog_.emplace(session_); }

  /// What runs outdates the catalog.
  Plan to_be_run(Plan plan) {
    if (!session_.read_only() && !plan.actions.empty()) {
      catalog_.reset();
    }
    return plan;
  }

  Session& session_;
  std::optional<Catalog> catalog_;
  std::optional<Objects> planned_;
};

}  // namespace

void plan_step(Step step, Draft& draft) {
  static const std::map<Step, void (*)(Draft&)> planners{
      {Step::expand, plan_expand},     {Step::backfill, plan_backfill},
      {Step::verify, plan_verify},     {Step::switch_key, plan_switch},
      {Step::contract, plan_contract}, {Step::cleanup, plan_cleanup},
      {Step::rollback, plan_rollback}};
  planners.at(step)(draft);
}

}  // namespace mysql

Driver open_mysql(const Url& url, bool read_only, const Options& options,
                  const Listener& listener) {
  auto session = std::make_unique<mysql::Session>(url, read_only, options, listener);
  auto planner = std::make_unique<mysql::MysqlPlanner>(*session);
  return {std::move(session), std::move(planner)};
}

}  // namespace idmill::db::migrate
