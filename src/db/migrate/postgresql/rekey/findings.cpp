#include <fmt/core.h>

#include "db/migrate/postgresql/findings.hpp"
#include "db/migrate/postgresql/rekey/integer_replacement.hpp"
#include "db/migrate/postgresql/rekey/mover.hpp"
#include "db/migrate/postgresql/rekey/next_views.hpp"
#include "db/migrate/postgresql/sql.hpp"

namespace idmill::db::migrate::postgresql {
namespace {

Strings integer_warnings(const Catalog& catalog, const Migration& migration,
                         const TableName& table) {
  Session& session = catalog.session;
  Strings list = session.read_list("rule_warnings", {quote(table)});
  if (const Parent* parent = migration.rekey().parent_of(table)) {
    const Column& key = catalog.column(table, parent->key);
    if (key.default_value.empty() && key.identity == schema::Identity::none) {
      list.push_back(
          shown(table, key.name) +
          " has no default, so every INSERT must give it until contract. A build that knows only "
          "UUIDs cannot: first set its default to nextval of the application's sequence");
    }
  }
  for (const auto& [holder, column] : migration.kept_columns()) {
    if (holder == table) {
      list.push_back(
          shown(table, column) +
          " stays for the other types, and new rows may leave it NULL. Its indexes get copies on " +
          shown(migration.twins_in(table).at(column)));
    }
  }
  if (migration.keeps_names()) {
    append(list, session.read_list("path_warnings", {quote(table)},
                                   {{"path", literal(session.user_path())}}));
  }
  return list;
}

/// PostgREST embeds one table in another by their foreign key, and refuses to choose between two. A
/// key's name is a hint that lasts, as `contract` gives it to the twins' key. A table that refers
/// to itself takes only a column as its hint.
Section postgrest_hints(const Catalog& catalog, const Migration& migration) {
  Section hints{"PostgREST and Supabase: give these hints before switch"};
  for (const KeyPair& pair : key_pairs(catalog, migration)) {
    const SavedKey& key = pair.integers;
    const std::string child = shown(key.table.name);
    if (key.table != key.parent) {
      hints.paragraphs.push_back(fmt::format("{0}!{2}(…) in {1}, and {1}!{2}(…) in {0}",
                                             shown(key.parent.name), child, shown(key.name)));
    } else if (key.columns.size() == 1) {
      hints.paragraphs.push_back(
          fmt::format("{0}!{1}(…) in {0}{2}", child, shown(key.columns[0]),
                      migration.keeps_names() ? ""
                                              : fmt::format("; after switch, change it to {}!{}(…)",
                                                            child, shown(pair.twins.columns[0]))));
    }
  }
  return hints;
}

}  // namespace

Findings rekey_findings(const Catalog& catalog, const Migration& migration) {
  const auto advice = [&](const TableName& table) {
    const Parent* parent = migration.rekey().parent_of(table);
    return (parent ? "at switch, make " + shown(parent->id) + " its replica identity; " : "") +
           "at contract, drop the integers there";
  };
  Findings found = common_findings(catalog, migration, IntegerReplacement(catalog, migration),
                                   Step::contract, advice);
  for (const TableName& table : migration.tables()) {
    append(found.warnings, integer_warnings(catalog, migration, table));
  }
  if (migration.keeps_names()) {
    Migration copy = migration;
    append(found.warnings, next_views(Draft(catalog, copy)).left_out);
    found.inventory.push_back({"Published views",
                               {"From verify to cleanup, views with the tables' own grants show "
                                "the final shape to a build "
                                "that has search_path = " +
                                    next_path(migration) + ".",
                                describe_publication(migration)}});
  }
  found.inventory.push_back(postgrest_hints(catalog, migration));
  return found;
}

}  // namespace idmill::db::migrate::postgresql
