#include "db/migrate/postgresql/findings.hpp"

#include <algorithm>
#include <array>

#include "db/migrate/edges.hpp"
#include "db/migrate/facts.hpp"
#include "db/migrate/postgresql/guards.hpp"
#include "db/migrate/postgresql/next_views.hpp"
#include "db/migrate/postgresql/object_names.hpp"
#include "db/migrate/postgresql/replacement.hpp"
#include "db/migrate/postgresql/sql.hpp"
#include "db/migrate/postgresql/steps.hpp"
#include "db/migrate/postgresql/triggers.hpp"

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
    {Step::expand, "ACCESS EXCLUSIVE on one table at a time, briefly.",
     "prepared SELECT * (until it is prepared again), INSERT … SELECT *, triggers that use NEW.*, "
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
     "ON CONSTRAINT {constraint} still means the integer.",
     all_together,
     "an INSERT without a column list, whose values can silently go to the wrong columns; "
     "a prepared statement that returns a changed column fails with \"cached plan must not change "
     "result type\" until it is prepared again, and one that was prepared with a parameter of the "
     "old type keeps that type; functions that take the old type; code that reads columns by "
     "position."},
    {Step::contract, all_together,
     "whatever names an integer column or its sequence. ON CONFLICT ON CONSTRAINT {constraint} "
     "then means the UUID. Without --keep-names, only then can ON CONFLICT name a twin.",
     "ACCESS EXCLUSIVE on all the tables together, briefly.",
     "an INSERT without a column list: each changed column is now last, so values can silently go "
     "to the wrong columns. Prepared SELECT *, until it is prepared again."},
    {Step::cleanup, "ACCESS EXCLUSIVE on one published view at a time, briefly.",
     "whatever names the schema of the published views, other than in a search path."},
    {Step::rollback, "as for switch once the key has moved, and as for expand before.",
     "whatever names a UUID column, and all that expand can break.", "",
     "all that expand and switch can break. It refuses once a value does not fit the old type."},
});

std::string rows_in(const Catalog& catalog, const TableName& table) {
  const double estimate = catalog.estimated_rows(table);
  if (estimate > most_rows_counted) {
    return "about " + count_of(static_cast<std::int64_t>(estimate), "row");
  }
  return count_of(catalog.session.scan("SELECT count(*) FROM " + quote(table)).at(0)[0].integer(),
                  "row");
}

/// A subscriber that is not prepared stops applying changes.
std::string subscriber_advice(const State& state, const TableName& table) {
  const auto parent = std::ranges::find(state.parents, table, &Parent::table);
  const std::string identity =
      parent == state.parents.end()
          ? ""
          : "; at switch, make " + shown(parent->id) + " its replica identity";
  return "before expand, add " +
         join(each(state.twins_in(table), &Words::value_type::second), ", ") +
         " to that table on each subscriber" + identity +
         (state.converts() ? "; before switch, give both columns the new type there"
                           : "; at contract, drop the integers there");
}

std::vector<Section> inventory(const Catalog& catalog, const State& state,
                               const Replacement& replacement) {
  Session& session = catalog.session;
  Section tables{"Tables"};
  Section keys{"Foreign keys"};
  std::map<std::string, TableNames> read_by;
  Section triggers{"Triggers"};
  Section publications{"Publications"};
  for (const TableName& table : state.tables()) {
    tables.paragraphs.push_back(shown(table) + ": " + rows_in(catalog, table));
    for (const std::string& view : session.read_list("views", {quote(table)})) {
      read_by[view].push_back(table);
    }
    append(triggers.paragraphs,
           each(user_triggers(catalog.table(table)), &schema::Trigger::definition));
    for (const std::string& name : session.read_list("publications", {quote(table)})) {
      publications.paragraphs.push_back(name + " publishes " + shown(table) + ": " +
                                        subscriber_advice(state, table));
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
  Section own{"What idmill makes",
              {"The state (" + shown(state_table(state.chosen[0])) + "), " +
               (state.converts() ? "" : "the maps ") + "and the trigger functions are private to " +
               shown(catalog.owner(state)) + ", whatever the default privileges."}};
  if (state.keep_names && !state.converts()) {
    own.paragraphs.push_back(
        "From verify to cleanup, views with the tables' own grants show the "
        "final shape to a build that has search_path = " +
        next_path(state) + ".");
  }
  return {tables, keys, views, rebuilt, triggers, publications, {"Ids", describe_ids(state)}, own};
}

Strings table_warnings(const Catalog& catalog, const State& state, const TableName& table) {
  Session& session = catalog.session;
  Strings list = session.read_list("row_type_warnings", {quote(table)});
  if (!state.converts()) {
    append(list, session.read_list("rule_warnings", {quote(table)}));
  }
  const auto parent = std::ranges::find(state.parents, table, &Parent::table);
  const bool has_triggers = !user_triggers(catalog.table(table)).empty();
  for (const auto& [column, twin] : state.twins_in(table)) {
    const bool is_key = parent != state.parents.end() && parent->key == column;
    const bool is_link = !is_key && !state.converts();
    if (has_triggers || catalog.table(table).partitioned) {
      append(list,
             session.read_list("column_warnings", {quote(table), column, is_link ? "t" : "f"}));
    }
    const Column& old = catalog.column(table, column);
    if (is_key && old.default_value.empty() && old.identity == schema::Identity::none) {
      list.push_back(shown(table, column) +
                     " has no default, so every INSERT must give it until contract");
    }
    if (!state.replaced_in(table).contains(column)) {
      list.push_back(shown(table, column) + " stays for the other types, and new rows may leave " +
                     "it NULL: remake on " + shown(twin) + " the indexes and keys that hold it");
    }
  }
  if (state.keep_names && !state.converts()) {
    append(list, session.read_list("path_warnings", {quote(table)},
                                   {{"path", literal(session.user_path())}}));
  }
  return list;
}

/// What would still stop a widened column from growing, or would overflow once it has.
Strings numbering_warnings(const Catalog& whole, const State& state) {
  Strings list;
  for (const Conversion& conversion : state.conversions) {
    const Column& column = whole.column(conversion.table, conversion.column);
    const std::string name = shown(conversion.table, conversion.column);
    const auto& counters = whole.schema.counters;
    const auto own = std::ranges::find(counters, &column, &schema::Counter::column);
    if (own == counters.end()) {
      if (column.primary != 0 && column.default_value.find('(') != std::string::npos) {
        list.push_back(name + " keeps the default " + column.default_value +
                       ": see that it can give a bigint, and so can any sequence behind it");
      }
      continue;
    }
    const SequenceBounds bounds = whole.bounds_of(*own);
    if (bounds.ascends && bounds.most != largest_of(bounds.type) &&
        bounds.most != largest_of(conversion.type)) {
      list.push_back(name + " will still stop at " + bounds.most +
                     ": after switch, run ALTER SEQUENCE " + own->sequence + " NO MAXVALUE");
    }
    for (const schema::Counter& other : counters) {
      if (other.sequence != own->sequence || other.column == nullptr) {
        continue;
      }
      const TableName table = whole.root(other.column->table->table_name());
      if (other.column->most < schema::bigint_max &&
          !has_twin(state, {table, other.column->name})) {
        add_once(list, shown(table, other.column->name) + " stays " + other.column->type +
                           ", and will overflow: it shares the sequence " + own->sequence);
      }
    }
  }
  return list;
}

Strings warnings(const Catalog& catalog, const State& state, const Replacement& replacement) {
  Strings list;
  if (const Silencing silencing = choose_silencing(catalog, state); !silencing.triggers.empty()) {
    list.push_back((silencing.by_role ? "backfill sets session_replication_role"
                                      : "backfill needs --guard-triggers") +
                   (" to keep these from firing: " + join(silencing.names(), ", ")));
  }
  if (state.keep_names) {
    list.emplace_back(
        "each changed column moves last, so an INSERT without a column list can "
        "silently put values in the wrong columns: name them");
  }
  if (const auto tables = std::ssize(state.tables()); tables > many_tables) {
    list.push_back(
        std::string(state.converts() ? "switch" : "contract") + " holds all " +
        count_of(tables, "table") +
        " in one transaction, which can take seconds and outgrow max_locks_per_transaction: "
        "on a busy database, migrate a few tables at a time");
  }
  if (std::ranges::count(state.conversions, "ulid", &Conversion::spelling) > 0) {
    list.emplace_back("from switch on, the ULID columns take and give the text of a UUID");
  }
  for (const TableName& table : state.tables()) {
    append(list, table_warnings(catalog, state, table));
  }
  if (state.kind == Target::bigint) {
    append(list, numbering_warnings(catalog.session.catalog(), state));
  }
  append(list, catalog.session.read_list("schema_warnings", {quote(state.chosen[0].schema)}));
  Strings later = replacement.warnings();
  append(later, function_warnings(catalog, state));
  for (const std::string& warning : state.swapped ? Strings() : later) {
    list.push_back((state.converts() ? "at switch, " : "at contract, ") + warning);
  }
  return list;
}

}  // namespace

Findings findings(Session& session, const State& state) {
  const Catalog& catalog = session.catalog(state.tables());
  const Replacement replacement(catalog, state);
  Findings found{.inventory = inventory(catalog, state, replacement),
                 .warnings = warnings(catalog, state, replacement)};
  add_loose_links(found, session.catalog(), state);
  for (const std::string& obstacle : state.swapped ? Strings() : replacement.obstacles()) {
    found.obstacles.push_back((state.converts() ? "switch" : "contract") +
                              (" will refuse while " + obstacle));
  }
  return found;
}

Risks risks(Step step, const State& state) {
  const StepRisks& row = *std::ranges::find(step_risks, step, &StepRisks::step);
  const auto choose = [&](std::string_view usual, std::string_view for_conversions) {
    return std::string(state.converts() && !for_conversions.empty() ? for_conversions : usual);
  };
  const Parent first = state.parents.empty() ? Parent() : state.parents[0];
  return {fill(choose(row.breaks, row.conversion_breaks),
               {{"key", shown(first.key)}, {"constraint", shown(first.key_constraint)}}),
          choose(row.locks, row.conversion_locks)};
}

Strings facts(Session& session, const State& state, const TableNames& named) {
  if (state.stage == Stage::absent) {
    return finished_without_record(session.catalog(), named);
  }
  TableNames tables = state.tables();
  for (const TableName& table : state.chosen) {
    add_once(tables, table);
  }
  const Catalog& catalog = session.catalog(tables);
  Strings list = describe_keys(catalog, state);
  if (!state.published.empty()) {
    list.push_back("The UUID build needs search_path = " + next_path(state) + ".");
  }
  if (const Value pid = session.read_value("turn_holder", {quote(state.chosen[0])});
      !pid.is_null()) {
    list.push_back("A step is running, in server process " + pid.text() + ".");
  }
  if (!guarded_tables(catalog, state).empty()) {
    list.emplace_back("Your triggers are guarded until `backfill` or `rollback` ends.");
  }
  return list;
}

}  // namespace idmill::db::migrate::postgresql
