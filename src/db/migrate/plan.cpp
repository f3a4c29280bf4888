#include <algorithm>
#include <array>

#include "db/migrate/catalog.hpp"
#include "db/migrate/guards.hpp"
#include "db/migrate/migration.hpp"
#include "db/migrate/object_names.hpp"
#include "db/migrate/survey.hpp"

namespace idmill::db::migrate {
namespace {

/// Above this, a count would take long enough to matter.
constexpr std::int64_t most_rows_counted = 5'000'000;

struct StepGuide {
  Step step;
  Strings (*run)(Migration&);
  /// The step has no work left from this stage on.
  Stage done_at;
  std::string_view locks;
  std::string_view breaks;
};

constexpr auto step_guides = std::to_array<StepGuide>({
    {Step::expand, expand, Stage::expanded, "ACCESS EXCLUSIVE on one table at a time, briefly.",
     "prepared SELECT * (until it is prepared again), INSERT … SELECT *, triggers that use NEW.*, "
     "functions that list the columns of the table's row type, and COPY without a column list."},
    {Step::backfill, backfill, Stage::backfilled,
     "one batch of rows at a time. SHARE UPDATE EXCLUSIVE, which blocks no reader or writer, to "
     "vacuum and build indexes. Brief table locks to guard triggers or index a partitioned table.",
     "a REPEATABLE READ or SERIALIZABLE transaction that writes a row just filled must retry."},
    {Step::verify, verify, Stage::verified, "none beyond a SELECT's.", "nothing."},
    {Step::switch_key, switch_key, Stage::switched,
     "ACCESS EXCLUSIVE on all the tables together, briefly. SHARE UPDATE EXCLUSIVE to build and "
     "validate.",
     "SELECT of other columns with GROUP BY {key}; tools that read the primary key from the "
     "catalog; SET CONSTRAINTS that names an integer's foreign key but not its twin's. ON CONFLICT "
     "ON CONSTRAINT {constraint} still means the integer."},
    {Step::contract, contract, Stage::contracted, "as for switch.",
     "whatever names an integer column or its sequence. ON CONFLICT ON CONSTRAINT {constraint} "
     "then means the UUID. Only then can ON CONFLICT name a twin."},
    {Step::rollback, rollback, Stage::contracted,
     "as for switch once the key has moved, and as for expand before.",
     "whatever names a UUID column, and all that expand can break."},
});

std::string rows_in(Session& session, const Table& table) {
  std::int64_t estimate = 0;
  for (const Table& leaf : leaves_of(session, table)) {
    estimate += facts_of(session, leaf).estimated_rows;
  }
  if (estimate > most_rows_counted) {
    return "about " + count_rows(estimate);
  }
  return count_rows(session.scan("SELECT count(*) FROM " + table.sql()).at(0)[0].integer());
}

std::string describe_ids(const State& state) {
  const std::string kept = state.adopted ? "Existing ids are kept. " : "";
  if (state.kind == Kind::v4) {
    return kept + "Each new id is a random v4, which carries no time.";
  }
  if (state.created_at.empty()) {
    return kept +
           "Without --created-at, each v7 carries the time at which its row is filled or inserted.";
  }
  return kept + "Each v7 carries the millisecond of " + shown(state.created_at) +
         (state.time_zone.empty() ? "" : ", read in the zone " + state.time_zone) +
         ". Where that is NULL, it carries the time at which the row is filled or inserted.";
}

Section columns_section(const State& state) {
  Section section{"Columns", {state.parent.shown(state.key) + " → " + shown(state.id)}};
  for (const Link& link : state.links) {
    section.paragraphs.push_back(link.table.shown(link.column) + " → " + shown(link.twin) +
                                 (link.timing == Timing::never ? " (no foreign key)" : ""));
  }
  return section;
}

/// A subscriber that is not prepared stops applying changes.
std::string subscriber_advice(const State& state, const Table& table) {
  const std::string identity =
      table == state.parent ? "; at switch, make " + shown(state.id) + " its replica identity" : "";
  return "before expand, add " + join(state.uuids_in(table), ", ") +
         " to that table on each subscriber" + identity + "; at contract, drop the integers there";
}

Report inventory(Session& session, const State& state) {
  Section tables{"Tables"};
  Section keys{"Foreign keys"};
  Section views{"Views"};
  Section triggers{"Triggers"};
  Section publications{"Publications"};
  for (const Table& table : state.tables()) {
    tables.paragraphs.push_back(table.shown() + ": " + rows_in(session, table));
    for (const std::string& view : session.read_list("views", {table.sql()})) {
      views.paragraphs.push_back(view + " reads " + table.shown());
    }
    for (const Trigger& trigger : user_triggers(session, state, table)) {
      triggers.paragraphs.push_back(trigger.definition);
    }
    for (const std::string& name : session.read_list("publications", {table.sql()})) {
      publications.paragraphs.push_back(name + " publishes " + table.shown() + ": " +
                                        subscriber_advice(state, table));
    }
  }
  for (const ForeignKey& key : integer_foreign_keys(session, state)) {
    keys.paragraphs.push_back(shown(key.name) + " on " + key.table.shown() + ": " + key.definition +
                              (key.valid ? "" : " NOT VALID"));
  }
  Report report{tables, columns_section(state), keys, views, triggers, publications};
  for (Section& section : report) {
    if (section.paragraphs.empty()) {
      section.paragraphs = {"none"};
    }
  }
  return report;
}

Strings warnings(Migration& migration) {
  Session& session = migration.session;
  const State& state = migration.state;
  Strings list;
  if (const Silencing silencing = choose_silencing(migration); !silencing.triggers.empty()) {
    list.push_back((silencing.by_role ? "backfill sets session_replication_role to keep these "
                                        "from firing: "
                                      : "backfill needs --guard-triggers to keep these from "
                                        "firing: ") +
                   join(silencing.triggers, ", "));
  }
  if (!column_of(session, state.parent, state.key).has_default) {
    list.push_back(state.parent.shown(state.key) +
                   " has no default, so every INSERT must give it until contract");
  }
  for (const Table& table : state.tables()) {
    append(list, session.read_list("row_type_warnings", {table.sql()}));
    for (const auto& [integer, twin] : state.twins_in(table)) {
      append(list,
             session.read_list("column_warnings", {table.sql(), integer,
                                                   state.find_link(table, integer) ? "t" : "f"}));
    }
  }
  append(list, session.read_list("schema_warnings", {state.parent.sql()}));
  for (const std::string& obstacle : contract_obstacles(migration)) {
    list.push_back("contract will refuse while " + obstacle);
  }
  for (const std::string& warning : contract_warnings(migration)) {
    list.push_back("at contract, " + warning);
  }
  return list;
}

/// Runs the step with its changes written down instead of made.
void add_step(Report& report, const StepGuide& guide, Migration& migration, Strings& script) {
  const std::string name(name_of(guide.step));
  const Words words{{"key", shown(migration.state.key)},
                    {"constraint", shown(migration.state.key_constraint)}};
  report.push_back(
      {"Step: " + name,
       {"Can break: " + fill(guide.breaks, words), "Locks: " + std::string(guide.locks)}});
  script.clear();
  guide.run(migration);
  report.push_back({"SQL of " + name, script, true});
}

}  // namespace

Report plan(Migration& migration) {
  State& state = migration.state;
  if (state.stage >= Stage::contracted) {
    return status(migration);
  }
  Strings script;
  migration.session.rehearse_into(script);
  forget_dropped_links(migration);
  if (!state.key_moved) {
    survey(migration);
  }
  const std::string next = state.stage == Stage::absent ? "Run `expand`." : what_next(state);
  Report report = inventory(migration.session, state);
  report.push_back({"Ids", {describe_ids(state)}});
  if (const Strings list = warnings(migration); !list.empty()) {
    report.push_back({"Warnings", list});
  }
  if (state.stage > Stage::expanding && !std::ranges::all_of(state.links, &Link::expanded)) {
    state.stage = Stage::expanding;
  }
  Migration before_contract = migration;
  for (const StepGuide& guide : step_guides) {
    Migration& subject = guide.step == Step::rollback ? before_contract : migration;
    if (guide.step == Step::contract) {
      before_contract.state = state;
    }
    if (subject.state.stage < guide.done_at) {
      add_step(report, guide, subject, script);
    }
  }
  report.push_back({.paragraphs = {"Nothing was changed. " + next}});
  return report;
}

Report status(Migration& migration) {
  const State& state = migration.state;
  const std::string headline =
      "The migration of " + state.parent.shown() + " is " + std::string(name_of(state.stage)) + ".";
  if (state.stage == Stage::absent) {
    return {{.paragraphs = {headline, what_next(state)}}};
  }
  Strings facts{headline};
  if (state.stage == Stage::contracted) {
    facts.push_back(map_table(state).shown() + " has each integer's UUID.");
  } else {
    facts.push_back("The primary key is " + shown(state.key_moved ? state.id : state.key) + ". " +
                    describe_ids(state));
  }
  if (const Value pid = migration.session.read_value("turn_holder", {state.parent.sql()});
      !pid.is_null()) {
    facts.push_back("A step is running, in server process " + pid.text() + ".");
  }
  if (has_guarded_triggers(migration)) {
    facts.emplace_back("Your triggers are guarded until `backfill` or `rollback` ends.");
  }
  return {{.paragraphs = facts}, columns_section(state), {"Next", {what_next(state)}}};
}

}  // namespace idmill::db::migrate
