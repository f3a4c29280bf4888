#include "db/migrate/migrate.hpp"

#include <optional>
#include <set>

#include "db/migrate/run/executor.hpp"
#include "db/migrate/run/report.hpp"
#include "db/migrate/steps/alter.hpp"
#include "db/migrate/steps/selection.hpp"
#include "db/migrate/steps/steps.hpp"

namespace idmill::db::migrate {
namespace {

bool only_reads(Step step) { return step == Step::plan || step == Step::status; }

Driver open_driver(const Url& url, bool read_only, const Options& options,
                   const Listener& listener) {
  if (url.scheme == Scheme::sqlite) {
    refuse(Code::unsupported_server, "db migrate is for PostgreSQL, MySQL and MariaDB");
  }
  if (url.scheme == Scheme::mysql && options.publish) {
    refuse(Code::bad_option, "--publish is for PostgreSQL: MySQL and MariaDB get no views");
  }
  if (url.scheme == Scheme::mysql) {
    return open_mysql(url, read_only, options, listener);
  }
  if (!options.replicas.empty()) {
    refuse(Code::bad_option, "--replica is for MySQL and MariaDB: PostgreSQL knows its replicas");
  }
  if (options.binary) {
    refuse(Code::bad_option,
           "--binary is for MariaDB: PostgreSQL's uuid takes 16 bytes, and every driver reads it");
  }
  return open_postgresql(url, read_only, options);
}

/// One step, on one connection.
class Attempt {
 public:
  Attempt(const Driver& driver, const Options& options, const Listener& listener, Headway& headway)
      : driver_(driver),
        server_(*driver.server),
        planner_(*driver.planner),
        options_(options),
        listener_(listener),
        executor_(server_, options, listener, headway) {}

  Report make(Step step) {
    if (step == Step::alter && !driver_.scripts) {
      refuse(Code::unsupported_server,
             "`alter` is for PostgreSQL: MySQL and MariaDB commit each DDL statement, so a script "
             "that failed could not be undone. No views stand in its way there: run it as usual, "
             "then `status`");
    }
    const TableNames named = planner_.named_tables();
    selection_ = find_migration(planner_, named, step, options_);
    if (only_reads(step)) {
      reconcile(planner_, step, selection_.migration, options_);
      return step == Step::plan ? plan_report(planner_, selection_, options_)
                                : status_report(planner_, selection_);
    }
    take_turns();
    // The run that had its turn before may have moved the state on.
    selection_ = find_migration(planner_, named, step, options_);
    executor_.execute(reconcile(planner_, step, selection_.migration, options_));
    if (step == Step::rollback) {
      roll_back();
    } else if (step == Step::alter) {
      said_ = alter_schema(driver_, executor_, selection_, options_, listener_);
    } else if (step == Step::cleanup && selection_.migration.stage == Stage::absent) {
      said_.emplace_back("Nothing to clean up: no migration is under way.");
    } else {
      go_forward(step);
    }
    return step_report(selection_, said_);
  }

 private:
  /// Takes the tables in one order, so that two runs cannot each wait for the other.
  void take_turns() {
    std::set<TableName> tables(selection_.named.begin(), selection_.named.end());
    tables.insert(selection_.migration.chosen.begin(), selection_.migration.chosen.end());
    // Blocking on the lock would hold a snapshot, for which the other run's index build would wait.
    Wait wait(listener_, options_);
    for (const TableName& table : tables) {
      while (!server_.take_turn(table)) {
        wait.pause(Seconds(0.05), [&] { return "another run that is migrating " + shown(table); });
      }
    }
  }

  void take(Step step) {
    append(said_, executor_.execute(plan_step(planner_, step, selection_.migration)));
  }

  void roll_back() {
    if (selection_.migration.stage == Stage::absent) {
      said_.push_back("Nothing to roll back: " + shown(selection_.named) +
                      (selection_.named.size() == 1 ? " is" : " are") + " not being migrated.");
      return;
    }
    require_stage(selection_.migration, Step::rollback, selection_.tables());
    take(Step::rollback);
  }

  void go_forward(Step step) {
    Migration& migration = selection_.migration;
    require_stage(migration, step, selection_.tables());
    if ((step == Step::expand || step == Step::run) &&
        !survey(planner_, selection_, step, options_)) {
      said_.emplace_back("There is nothing to migrate.");
      return;
    }
    if (step != Step::run) {
      take(step);
    }
    for (const Step next : step == Step::run ? steps_ahead(migration) : std::vector<Step>()) {
      // The server cannot tell whether a build still names the views that `cleanup` drops.
      if (next <= Step::verify || (options_.confirmed && next != Step::cleanup)) {
        take(next);
      }
    }
    if (step == Step::run && migration.stage == Stage::contracted &&
        !migration.postgresql.unfilled_views.empty()) {
      take(Step::contract);
    }
    if (migration.stage != Stage::absent) {
      said_.push_back(what_next(migration));
    }
  }

  const Driver& driver_;
  Server& server_;
  Planner& planner_;
  const Options& options_;
  const Listener& listener_;
  Executor executor_;
  Selection selection_;
  Strings said_;
};

}  // namespace

Report run(Step step, std::string_view url, const Options& options, const Listener& listener) {
  const Url address = parse_url(url);
  Headway headway;
  std::int64_t headway_at_outage = 0;
  std::optional<Wait> outage;
  while (true) {
    Driver driver;
    try {
      driver = open_driver(address, only_reads(step), options, listener);
      return Attempt(driver, options, listener, headway).make(step);
    } catch (const DatabaseError& error) {
      // A first connection that fails is more likely a wrong URL than an outage.
      const bool connected = driver.server != nullptr;
      const bool deadlock = connected && driver.server->lost_deadlock(error);
      if ((!connected && !outage) || (!is_connection_failure(error) && !deadlock)) {
        throw;
      }
      // Only headway restarts the clock: work that is cut off every time must end.
      const bool moved_on = !outage || headway.amount() > headway_at_outage;
      if (moved_on) {
        listener.note(deadlock ? "gave way in a deadlock; resuming"
                               : "lost the connection; resuming when the server answers");
        headway_at_outage = headway.amount();
        outage.emplace(listener, options);
      }
      outage->pause(Seconds(connected ? 0.05 : 1),
                    [&] { return std::string("the server: ") + error.what(); });
    }
  }
}

}  // namespace idmill::db::migrate
