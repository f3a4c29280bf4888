#include <map>

#include "db/migrate/engine.hpp"
#include "db/migrate/postgresql/findings.hpp"
#include "db/migrate/postgresql/reconcile.hpp"
#include "db/migrate/postgresql/sql.hpp"
#include "db/migrate/postgresql/steps.hpp"
#include "db/migrate/postgresql/survey.hpp"

namespace idmill::db::migrate {
namespace postgresql {
namespace {

class PostgresqlPlanner final : public Planner {
 public:
  explicit PostgresqlPlanner(Session& session) : session_(session) {}

  TableNames named_tables() override {
    TableNames tables;
    for (const std::string& spelling : session_.options().tables) {
      add_once(tables, find_table(session_, spelling));
    }
    if (session_.options().all) {
      for (const Row& row : session_.read("tables_of_schema", {quote(chosen_schema())})) {
        tables.push_back(table_in(row));
      }
    }
    return tables;
  }

  std::vector<State> stored_states(const TableNames& named) override {
    return postgresql::stored_states(session_, named);
  }

  std::vector<PassedOver> survey(State& state, const TableNames& named,
                                 const std::vector<State>& others) override {
    return postgresql::survey(session_, state, named, others);
  }

  Plan reconcile(State& state, Step step) override {
    return postgresql::reconcile(session_, state, step);
  }

  Plan plan(Step step, State& state) override {
    static const std::map<Step, void (*)(Draft&)> planners{
        {Step::expand, plan_expand},     {Step::backfill, plan_backfill},
        {Step::verify, plan_verify},     {Step::switch_key, plan_switch},
        {Step::contract, plan_contract}, {Step::cleanup, plan_cleanup},
        {Step::rollback, plan_rollback}};
    Draft draft(session_.catalog(state.tables()), state);
    planners.at(step)(draft);
    return std::move(draft.plan);
  }

  Findings findings(const State& state) override { return postgresql::findings(session_, state); }

  Risks risks(Step step, const State& state) override { return postgresql::risks(step, state); }

  Strings facts(const State& state, const TableNames& named) override {
    return postgresql::facts(session_, state, named);
  }

 private:
  std::string chosen_schema() {
    const auto& spelling = session_.options().schema;
    const Strings parts =
        spelling ? name_parts(session_, *spelling) : name_parts(session_, session_.first_schema());
    if (parts.size() != 1 || !session_.read_value("schema_exists", {parts[0]}).boolean()) {
      refuse(Code::not_found, spelling ? "there is no schema " + *spelling
                                       : "the search path has no schema: give --schema");
    }
    return parts[0];
  }

  Session& session_;
};

}  // namespace
}  // namespace postgresql

Driver open_postgresql(const Url& url, bool read_only, const Options& options) {
  auto session = std::make_unique<postgresql::Session>(url, read_only, options);
  auto planner = std::make_unique<postgresql::PostgresqlPlanner>(*session);
  return {std::move(session), std::move(planner)};
}

}  // namespace idmill::db::migrate
