#include "db/migrate/postgresql/findings.hpp"

#include <algorithm>
#include <array>

#include "db/migrate/postgresql/guards.hpp"
#include "db/migrate/postgresql/object_names.hpp"
#include "db/migrate/postgresql/positions.hpp"
#include "db/migrate/postgresql/rekey/next_views.hpp"
#include "db/migrate/postgresql/sql.hpp"
#include "db/migrate/steps/facts.hpp"

namespace idmill::db::migrate::postgresql {
namespace {

constexpr std::ptrdiff_t many_tables = 30;

/// Above this, a count would take long enough to matter.
constexpr double most_rows_counted = 5e6;

struct StepRisks {
  Step step;
  std::string_view locks;
  std::string_view breaks;
  /// For --kind bigint and uuid, where they differ.
  std::string_view conversion_locks;
  std::string_view conversion_breaks;
};

constexpr std::string_view all_together =
    "ACCESS EXCLUSIVE on all the tables together, briefly. SHARE UPDATE EXCLUSIVE to build and "
    "validate.";

constexpr auto step_risks = std::to_array<StepRisks>({
    {Step::expand, "ACCESS EXCLUSIVE on one table at a time, or the tables of a cycle, briefly.",
     "prepared SELECT * and RETURNING *, INSERT … SELECT *, triggers that use NEW.*, "
     "functions that list the columns of the table's row type, and COPY without a column list."},
    {Step::backfill,
     "one batch of rows at a time. SHARE UPDATE EXCLUSIVE, which blocks no reader or writer, to "
     "vacuum and build indexes. Brief table locks to guard triggers or index a partitioned table.",
     "a REPEATABLE READ or SERIALIZABLE transaction that writes a row just filled must retry."},
    {Step::verify, "none beyond a SELECT's.", "nothing."},
    {Step::switch_key,
     "ACCESS EXCLUSIVE on a parent and its children together, briefly. SHARE UPDATE EXCLUSIVE to "
     "build and validate.",
     "SELECT of other columns with GROUP BY {key}; tools that read the primary key from the "
     "catalog; SET CONSTRAINTS that names an integer's foreign key but not its twin's. ON CONFLICT "
     "ON CONSTRAINT {constraint} still means the integer. An embedded join of PostgREST's that has "
     "no hint, until contract.",
     all_together,
     "a prepared statement that returns a changed column fails with \"cached plan must not change "
     "result type\" until it is prepared again, and one that was prepared with a parameter of the "
     "old type keeps that type; functions that take the old type."},
    {Step::contract, all_together,
     "whatever names an integer column or its sequence. ON CONFLICT ON CONSTRAINT {constraint} "
     "then means the UUID. Without --keep-names, only then can ON CONFLICT name a twin.",
     "ACCESS EXCLUSIVE on all the tables together, briefly.",
     "all SQL that goes by position, because each changed column is now last. Prepared SELECT *, "
     "until it is prepared again."},
    {Step::cleanup, "ACCESS EXCLUSIVE on one published view at a time, briefly.",
     "whatever names the schema of the published views, other than in a search path. Deploy such a "
     "build, as Prisma's is, with the tables' own schema after contract and before cleanup."},
    {Step::rollback, "as for switch once the key has moved, and as for expand before.",
     "whatever names a UUID column, and all that expand can break.", "",
     "all that expand and switch can break. It refuses once a value does not fit the old type."},
});

Section prepared_statements() {
  return {"Prepared statements",
          {"A step that changes a table's columns fails the prepared statements that return them, "
           "or *. "
           "Naming your columns is not enough: pgjdbc adds RETURNING * to Hibernate's inserts.",
           "Until the end, set prepareThreshold=0 for pgjdbc, prepare_threshold=None for psycopg, "
           "statement_cache_size=0 for asyncpg, or prepared_statements: false for Rails."}};
}

std::string rows_in(const Catalog& catalog, const TableName& table) {
  const double estimate = catalog.estimated_rows(table);
  if (estimate > most_rows_counted) {
    return "about " + count_of(static_cast<std::int64_t>(estimate), "row");
  }
  return count_of(catalog.session.scan("SELECT count(*) FROM " + quote(table)).at(0)[0].integer(),
                  "row");
}

std::string twins_for_subscribers(const Migration& migration, const TableName& table) {
  return migration.is_in_place(table)
             ? ""
             : "before expand, add " +
                   join(each(migration.twins_in(table), &Twins::value_type::second), ", ") +
                   " to that table on each subscriber; ";
}

std::vector<Section> inventory(const Catalog& catalog, const Migration& migration,
                               const Replacement& replacement, const SubscriberAdvice& advice) {
  Session& session = catalog.session;
  Section tables{"Tables"};
  Section keys{"Foreign keys"};
  std::map<std::string, TableNames> read_by;
  Section triggers{"Triggers"};
  Section publications{"Publications"};
  for (const TableName& table : migration.tables()) {
    tables.paragraphs.push_back(shown(table) + ": " + rows_in(catalog, table));
    for (const std::string& view : session.read_list("views", {quote(table)})) {
      read_by[view].push_back(table);
    }
    append(triggers.paragraphs,
           each(user_triggers(catalog.table(table)), &schema::Trigger::definition));
    for (const std::string& name : session.read_list("publications", {quote(table)})) {
      publications.paragraphs.push_back(name + " publishes " + shown(table) + ": " +
                                        twins_for_subscribers(migration, table) + advice(table));
    }
  }
  for (const SavedKey& key : replacement.keys()) {
    keys.paragraphs.push_back(shown(key.name) + " on " + shown(key.table) + ": " + key.definition +
                              (key.valid ? "" : " NOT VALID"));
  }
  const Section views{"Views", each(read_by, [](const auto& view) {
                        return view.first + " reads " + shown(view.second);
                      })};
  const Section rebuilt{"Made again on the new columns",
                        each(replacement.dependents().objects, &Dependent::title)};
  const Section own{"What idmill makes",
                    {"The state (" + shown(state_table(migration.chosen[0])) +
                     "), the trigger functions and any maps are private to " +
                     shown(catalog.owner(migration)) + ", whatever the default privileges."}};
  return {tables,
          keys,
          views,
          rebuilt,
          triggers,
          publications,
          {"Ids", describe_ids(migration)},
          prepared_statements(),
          own};
}

Strings column_warnings(const Catalog& catalog, const Migration& migration,
                        const TableName& table) {
  Strings list = catalog.session.read_list("row_type_warnings", {quote(table)});
  if (user_triggers(catalog.table(table)).empty() && !catalog.table(table).partitioned) {
    return list;
  }
  for (const auto& [column, twin] : migration.twins_in(table)) {
    append(list, catalog.session.read_list("column_warnings", {quote(table), column}));
  }
  return list;
}

void add_moves(const Catalog& catalog, const Migration& migration, Findings& found) {
  const Strings moves = moved_columns(catalog, migration);
  if (moves.empty()) {
    return;
  }
  const PositionalStatements statements = find_positional_statements(catalog, migration);
  found.inventory.insert(found.inventory.begin() + 1, {"Columns that move at contract", moves});
  found.warnings.push_back("contract moves columns in " + count_of(std::ssize(moves), "table") +
                           ", so it needs --reorder-columns. Give that once no INSERT or COPY goes "
                           "without a column list, and no SELECT * is read by position" +
                           (statements.unread.empty() ? "" : "; " + statements.unread));
  append(found.obstacles, each(statements.found, [](const std::string& one) {
           return "contract will refuse, even with --reorder-columns, while " + one;
         }));
}

Strings common_warnings(const Catalog& catalog, const Migration& migration,
                        const std::string& step) {
  Strings list;
  if (const Silencing silencing = choose_silencing(catalog, migration);
      !silencing.triggers.empty()) {
    list.push_back((silencing.by_role ? "backfill sets session_replication_role"
                                      : "backfill needs --guard-triggers") +
                   (" to keep these from firing: " + join(silencing.names(), ", ")));
  }
  if (const auto tables = std::ssize(migration.tables()); tables > many_tables) {
    list.push_back(
        step + " holds all " + count_of(tables, "table") +
        " in one transaction, which can take seconds and outgrow max_locks_per_transaction: "
        "on a busy database, migrate a few tables at a time");
  }
  for (const TableName& table : migration.tables()) {
    append(list,
           migration.is_in_place(table) ? Strings() : column_warnings(catalog, migration, table));
  }
  append(list, catalog.session.read_list("schema_warnings", {quote(migration.chosen[0].schema)}));
  return list;
}

}  // namespace

Findings common_findings(const Catalog& catalog, const Migration& migration,
                         const Replacement& replacement, Step replacing,
                         const SubscriberAdvice& advice) {
  const std::string step(name_of(replacing));
  Findings found{.inventory = inventory(catalog, migration, replacement, advice),
                 .warnings = common_warnings(catalog, migration, step)};
  if (!migration.is_swapped()) {
    append(found.warnings, each(replacement.warnings(),
                                [&](const auto& one) { return "at " + step + ", " + one; }));
    found.obstacles = each(replacement.obstacles(),
                           [&](const auto& one) { return step + " will refuse while " + one; });
  }
  append(found.obstacles, each(functions_that_spread_twins(catalog, migration),
                               [](const auto& one) { return "expand will refuse while " + one; }));
  add_moves(catalog, migration, found);
  return found;
}

Risks risks(Step step, const Migration& migration) {
  const StepRisks& row = *std::ranges::find(step_risks, step, &StepRisks::step);
  const auto choose = [&](std::string_view usual, std::string_view for_conversions) {
    return std::string(!migration.is_rekey() && !for_conversions.empty() ? for_conversions : usual);
  };
  const Parent first = !migration.is_rekey() || migration.rekey().parents.empty()
                           ? Parent()
                           : migration.rekey().parents[0];
  return with_rewrites(
      step, migration,
      {fill(choose(row.breaks, row.conversion_breaks),
            {{"key", shown(first.key)}, {"constraint", shown(first.key_constraint)}}),
       choose(row.locks, row.conversion_locks)});
}

Strings facts(Session& session, const Migration& migration) {
  TableNames tables = migration.tables();
  for (const TableName& table : migration.chosen) {
    add_once(tables, table);
  }
  const Catalog& catalog = session.catalog(tables);
  Strings list = describe_keys(catalog, migration);
  if (!migration.postgresql.published.empty()) {
    list.push_back("The UUID build needs search_path = " + next_path(migration) + ".");
    list.push_back(describe_publication(migration));
  }
  if (const Value pid = session.read_value("turn_holder", {quote(migration.chosen[0])});
      !pid.is_null()) {
    list.push_back("A step is running, in server process " + pid.text() + ".");
  }
  if (!guarded_tables(catalog, migration).empty()) {
    list.emplace_back("Your triggers are guarded until `backfill` or `rollback` ends.");
  }
  return list;
}

}  // namespace idmill::db::migrate::postgresql
