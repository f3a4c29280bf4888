#include "db/migrate/migrate.hpp"

#include "db/migrate/catalog.hpp"
#include "db/migrate/migration.hpp"
#include "db/migrate/survey.hpp"

namespace idmill::db::migrate {
namespace {

Strings change_database(Step step, Migration& migration) {
  switch (step) {
    case Step::expand:
      return expand(migration);
    case Step::backfill:
      return backfill(migration);
    case Step::verify:
      return verify(migration);
    case Step::switch_key:
      return switch_key(migration);
    case Step::rollback:
      return rollback(migration);
    default:
      return contract(migration);
  }
}

bool only_reads(Step step) { return step == Step::plan || step == Step::status; }

Report run_in(Session& session, Step step) {
  const Table parent = find_table(session, session.options().table);
  if (!only_reads(step)) {
    session.take_turn(parent);
  }
  Migration migration = open_migration(session, parent);
  require_same_options(migration, step);
  if (only_reads(step)) {
    return step == Step::plan ? plan(migration) : status(migration);
  }
  forget_dropped_links(migration);
  Strings done = change_database(step, migration);
  if (step != Step::rollback) {
    done.push_back(what_next(migration.state));
  }
  return {{.paragraphs = done}};
}

}  // namespace

Report run(Step step, std::string_view url, const Options& options, const Listener& listener) {
  const Url server = parse_url(url);
  if (server.scheme != Scheme::postgresql) {
    refuse("db migrate is for PostgreSQL only");
  }
  std::optional<Wait> outage;
  while (true) {
    bool connected = false;
    try {
      Session session(server, only_reads(step), options, listener);
      connected = true;
      return run_in(session, step);
    } catch (const DatabaseError& error) {
      // A first connection that fails is more likely a wrong URL than an outage. An index build
      // can lose a deadlock to other slow work on its table, such as another migration's.
      const bool deadlock = error.sqlstate() == "40P01";
      if ((!connected && !outage) || (!is_connection_failure(error) && !deadlock)) {
        throw;
      }
      if (connected) {
        listener.note(deadlock ? "gave way in a deadlock; resuming"
                               : "lost the connection; resuming when the server answers");
        outage.emplace(listener, options.patience);
      }
      outage->pause(Seconds(connected ? 0.05 : 1),
                    [&] { return std::string("the server: ") + error.what(); });
    }
  }
}

}  // namespace idmill::db::migrate
