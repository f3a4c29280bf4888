#include "db/migrate/postgresql/retype/snapshot_guard.hpp"

#include "db/migrate/postgresql/object_names.hpp"
#include "db/migrate/postgresql/retype/rewrites.hpp"
#include "db/migrate/postgresql/sql.hpp"

namespace idmill::db::migrate::postgresql {
namespace {

std::string snapshot_guard_of(const Migration& migration) {
  return quote(own_object(migration.chosen.at(0), "_snapshots"));
}

}  // namespace

void guard_snapshots(const Draft& draft, Change& rewrite) {
  const std::string guard = snapshot_guard_of(draft.migration);
  const std::string body = statement("snapshot_guard_body", {{"signature", literal(guard + "()")}});
  const std::string give_way = "DO " + dollar_quoted(statement("give_way_to_copies_body"));
  Strings& statements = rewrite.statements;
  statements.insert(statements.begin(), give_way);
  statements.push_back(statement(
      "snapshot_guard", draft.roles + Bindings{{"guard", guard}, {"body", dollar_quoted(body)}}));
  for (const TableName& table : rewritten_tables(draft.migration)) {
    for (const TableName& leaf : draft.catalog.leaves(table)) {
      const TableName statistics{leaf.schema, scratch_name(draft.migration, leaf, "snapshots")};
      statements.push_back(
          statement("watch_snapshots",
                    {{"statistics", quote(statistics)}, {"guard", guard}, {"leaf", quote(leaf)}}));
    }
  }
  statements.push_back(give_way);
}

bool has_snapshot_guard(const Draft& draft) {
  return draft.session.read_value("function_exists", {snapshot_guard_of(draft.migration) + "()"})
      .boolean();
}

// Without the locks, a query that is being planned could find the guard half gone.
void drop_snapshot_guard(Draft& draft) {
  draft.add("wait for the snapshots that are older than the rewrite", Await());
  draft.change("drop the guard against those snapshots", {rewritten_tables(draft.migration)},
               {"DROP FUNCTION IF EXISTS " + snapshot_guard_of(draft.migration) + "() CASCADE"});
}

}  // namespace idmill::db::migrate::postgresql
