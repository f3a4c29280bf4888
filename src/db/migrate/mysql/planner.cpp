#include <set>

#include "db/migrate/model/names.hpp"
#include "db/migrate/model/stored.hpp"
#include "db/migrate/mysql/rekey/findings.hpp"
#include "db/migrate/mysql/rekey/mover.hpp"
#include "db/migrate/mysql/retype/findings.hpp"
#include "db/migrate/mysql/retype/mover.hpp"
#include "db/migrate/mysql/sql.hpp"
#include "db/migrate/mysql/survey.hpp"
#include "db/migrate/steps/engine.hpp"

namespace idmill::db::migrate {
namespace mysql {
namespace {

/// A migration stays within one database, whose dump may have been restored under another name.
void move_to(const std::string& database, Migration& migration) {
  for (TableName& table : migration.chosen) {
    table.schema = database;
  }
  for (ColumnName& column : migration.unrelated) {
    column.table.schema = database;
  }
  if (!migration.is_rekey()) {
    for (Conversion& conversion : migration.retype().conversions) {
      conversion.table.schema = database;
    }
    return;
  }
  for (Parent& parent : migration.rekey().parents) {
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
    const TableNames present = list_tables();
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

  std::vector<Migration> stored_states(const TableNames& /*named*/) override {
    std::vector<Migration> states;
    for (const Row& row : session_.read("state_tables")) {
      const TableName table{session_.database(), row[0].text()};
      const Rows rows =
          session_.scan("SELECT format, state FROM " + quote(table) + " ORDER BY format DESC");
      states.push_back(
          state_in(table, rows, [&](Migration& migration) { move_to(table.schema, migration); }));
    }
    return states;
  }

  std::vector<PassedOver> survey(Migration& migration, const TableNames& named,
                                 const std::vector<Migration>& others) override {
    return mysql::survey(session_.catalog(), migration, named, others);
  }

  void require_safe_settings() override { mysql::require_safe_settings(session_); }

  const LiveSchema& whole_schema() override { return session_.catalog(); }

  std::unique_ptr<Mover> mover(Migration& migration, Step step) override {
    session_.keep_state_in(state_table(migration.chosen.at(0)));
    const Catalog& catalog = session_.catalog();
    // `plan` shows both `contract` and `rollback` as they would start after `switch`.
    if (!migration.is_rekey()) {
      return std::make_unique<RetypeMover>(catalog, migration, catalog.planned,
                                           step > Step::switch_key);
    }
    return std::make_unique<RekeyMover>(catalog, migration, catalog.planned,
                                        step > Step::switch_key);
  }

  Findings findings(const Migration& migration) override {
    return migration.is_rekey() ? mysql::findings(*this, session_.catalog(), migration)
                                : retype_findings(session_.catalog(), migration);
  }

  Risks risks(Step step, const Migration& migration) override {
    return migration.is_rekey() ? mysql::risks(step, migration) : retype_risks(step);
  }

  Strings facts(const Migration& migration) override {
    return mysql::facts(session_.catalog(), migration);
  }

 private:
  /// MariaDB lists its files and then waits for their locks, so a RENAME TABLE that is under way,
  /// such as a killed run's, hides a table from one list. It is over before the second begins.
  TableNames list_tables() {
    std::set<TableName> tables;
    for (int lists = session_.is_mariadb() ? 2 : 1; lists > 0; --lists) {
      for (const Row& row : session_.read("table_names")) {
        tables.insert({session_.database(), row[0].text()});
      }
    }
    return {tables.begin(), tables.end()};
  }

  Session& session_;
};

}  // namespace

}  // namespace mysql

Driver open_mysql(const Url& url, bool read_only, const Options& options,
                  const Listener& listener) {
  auto session = std::make_unique<mysql::Session>(url, read_only, options, listener);
  auto planner = std::make_unique<mysql::MysqlPlanner>(*session);
  return {std::move(session), std::move(planner)};
}

}  // namespace idmill::db::migrate
