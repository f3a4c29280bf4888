#include "db/migrate/postgresql/findings.hpp"
#include "db/migrate/postgresql/rekey/mover.hpp"
#include "db/migrate/postgresql/retype/mover.hpp"
#include "db/migrate/postgresql/script_runner.hpp"
#include "db/migrate/postgresql/sql.hpp"
#include "db/migrate/postgresql/states.hpp"
#include "db/migrate/postgresql/survey.hpp"
#include "db/migrate/steps/engine.hpp"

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

  std::vector<Migration> stored_states(const TableNames& named) override {
    return postgresql::stored_states(session_, named);
  }

  std::vector<PassedOver> survey(Migration& migration, const TableNames& named,
                                 const std::vector<Migration>& others) override {
    return postgresql::survey(session_, migration, named, others);
  }

  const LiveSchema& whole_schema() override { return session_.catalog(); }

  std::unique_ptr<Mover> mover(Migration& migration, Step /*step*/) override {
    const Catalog& catalog = session_.catalog(migration.tables());
    if (migration.is_rekey()) {
      return std::make_unique<RekeyMover>(catalog, migration);
    }
    return retype_mover(catalog, migration);
  }

  Findings findings(const Migration& migration) override {
    return (migration.is_rekey() ? rekey_findings : retype_findings)(
        session_.catalog(migration.tables()), migration);
  }

  Risks risks(Step step, const Migration& migration) override {
    return postgresql::risks(step, migration);
  }

  Strings facts(const Migration& migration) override {
    return postgresql::facts(session_, migration);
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
  auto scripts = postgresql::script_runner(*session);
  return {std::move(session), std::move(planner), std::move(scripts)};
}

}  // namespace idmill::db::migrate
