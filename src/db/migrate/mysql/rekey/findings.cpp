#include "db/migrate/mysql/rekey/findings.hpp"

#include <fmt/core.h>
#include <mysqld_error.h>

#include <algorithm>
#include <array>
#include <map>

#include "db/migrate/mysql/guards.hpp"
#include "db/migrate/mysql/rekey/bindings.hpp"
#include "db/migrate/mysql/rekey/dependents.hpp"
#include "db/migrate/mysql/rekey/drift.hpp"
#include "db/migrate/mysql/rekey/keys.hpp"
#include "db/migrate/mysql/rekey/mover.hpp"
#include "db/migrate/mysql/rekey/rebuilds.hpp"
#include "db/migrate/mysql/rekey/swap.hpp"
#include "db/migrate/mysql/sql.hpp"
#include "db/migrate/mysql/survey.hpp"
#include "db/migrate/steps/facts.hpp"
#include "db/migrate/steps/steps.hpp"

namespace idmill::db::migrate::mysql {
namespace {

struct StepRisks {
  Step step;
  std::string_view locks;
  std::string_view breaks;
};

/// About what a statement of the exchange of names takes on a busy server.
constexpr Seconds time_of_statement(0.02);

constexpr std::string_view brief = "each table's metadata lock, briefly.";
constexpr std::string_view twice =
    "each table's metadata lock, briefly, and at both ends of each index build or rebuild.";

constexpr auto step_risks = std::to_array<StepRisks>({
    {Step::expand, brief,
     "as with any ALTER TABLE, and so in every step, a transaction that reads a table and then "
     "writes it can get a deadlock (1213), and must retry."},
    {Step::backfill,
     "one batch of rows at a time, and metadata locks to build indexes or guard triggers.",
     "a transaction whose snapshot is older than a new index can get error 1412 or 159, and one "
     "that writes "
     "a row just filled gets 1020 under innodb_snapshot_isolation. Both must retry."},
    {Step::verify, "each child's metadata lock, briefly, to replace its triggers.", "nothing."},
    {Step::switch_key, twice,
     "tools that read the primary key from the catalog; code that relies on the order of rows "
     "without ORDER BY; a transaction older than a rebuild (1412 or 159)."},
    {Step::contract, twice,
     "whatever names an integer column, or uses LAST_INSERT_ID(); SELECT * and an INSERT without a "
     "column list, which now have UUIDs."},
    {Step::cleanup, "none on your tables.", "nothing."},
    {Step::rollback, twice, "whatever names a UUID column."},
});

/// The slow statements of the steps that are ahead.
Strings slow_work(Planner& planner, const Catalog& catalog, Migration migration) {
  // A twin takes 16 bytes in each row, and about 40 in each index.
  constexpr double bytes_per_twin = 56;
  std::map<std::string, double> bytes = table_sizes(catalog.session);
  Objects objects = catalog.planned;
  Strings sentences;
  for (const Step step : steps_ahead(migration)) {
    RekeyMover mover(catalog, migration, objects, false);
    add_actions(planner, step, mover);
    for (const Action& action : mover.draft().plan.actions) {
      const auto* change = std::get_if<Change>(&action.work);
      const auto* copy = std::get_if<Later>(&action.work);
      const bool copies = copy != nullptr && !copy->outline.empty();
      if (copies || (change != nullptr && change->is_slow())) {
        const TableName& table = copies ? copy->table : change->locks.tables[0];
        const double twins = catalog.table(table).rows.value_or(0) * bytes_per_twin *
                             static_cast<double>(migration.twins_in(table).size());
        const bool whole = copies || change->effort == Effort::rebuild;
        sentences.push_back(fmt::format(
            "{} will {}: about {:.0f} MB of free disk, and as much in {}", name_of(step),
            action.purpose, std::max((twins + (whole ? bytes[table.name] : 0)) / 1e6, 1.0),
            copies ? "a binary log" : "tmpdir"));
      }
    }
  }
  if (!sentences.empty()) {
    sentences.insert(
        sentences.begin(),
        "The writes that arrive during an index build must fit "
        "innodb_online_alter_log_max_size, or it fails and can be run again. If they "
        "make a rebuild fail, as an upsert can, the table is copied. A copy also needs " +
            join(copy_privileges(), ", ") + " and PROCESS.");
  }
  return sentences;
}

Strings replica_facts(const Row& log) {
  if (!log[0].boolean()) {
    return {"The binary log is off, so there is no replica."};
  }
  return {"binlog_format is " + log[1].text() +
              ": a replica gets the backfill and each new id as rows, and ends with the same ids. "
              "No session may log as STATEMENT.",
          "A replica starts each index build or rebuild when it has ended here, and falls behind "
          "for as long as it takes. --max-lag pauses before each, and between batches."};
}

std::vector<Section> inventory(Planner& planner, const Catalog& catalog, const Migration& migration,
                               const Strings& views) {
  Session& session = catalog.session;
  Section tables{"Tables"};
  Section keys{"Foreign keys"};
  Section triggers{"Triggers"};
  for (const TableName& name : migration.tables()) {
    const Table& table = catalog.table(name);
    tables.paragraphs.push_back(shown(name) + ": about " +
                                count_of(static_cast<std::int64_t>(table.rows.value_or(0)), "row"));
    for (const auto* key : integer_foreign_keys(migration, table)) {
      keys.paragraphs.push_back(shown(key->name) + " on " + shown(name) + ": " + key->definition);
    }
    for (const schema::Trigger& trigger : table.triggers) {
      if (!is_own(trigger.name)) {
        triggers.paragraphs.push_back(
            trigger.definition.substr(0, trigger.definition.find(" FOR EACH ROW")));
      }
    }
  }
  Section ids{"Ids", describe_ids(migration)};
  ids.paragraphs.push_back("Their type is " +
                           bindings_of(catalog, migration.rekey().parents.at(0)).at("type") +
                           ", in the order of their text. The twins are invisible until contract.");
  return {tables,
          keys,
          {"Views", views},
          triggers,
          ids,
          {"Rebuilds and index builds", slow_work(planner, catalog, migration)},
          {"Replicas", replica_facts(session.read("binary_log").at(0))},
          privileges_section(session, migration)};
}

Strings links_without_keys(const Catalog& catalog, const Migration& migration) {
  Strings names;
  for (const Parent& parent : migration.rekey().parents) {
    for (const Link& link : parent.links) {
      if (catalog.column(link.table, link.column).parents.empty()) {
        add_once(names, shown(link.table, link.column));
      }
    }
  }
  return names;
}

bool sees_others_grants(Session& session) {
  try {
    session.read("sees_grants");
    return true;
  } catch (const DatabaseError& error) {
    if (error.number() != ER_TABLEACCESS_DENIED_ERROR) {
      throw;
    }
    return false;
  }
}

Strings warnings(const Catalog& catalog, const Migration& migration) {
  Strings list;
  if (!migration.keeps_names() && !sees_others_grants(catalog.session)) {
    list.emplace_back(
        "grants on single columns were not checked, which needs SELECT on mysql.*: whoever has one "
        "on an integer is denied its twin until you grant that too");
  }
  if (const Strings fired = update_triggers(catalog, migration); !fired.empty()) {
    list.push_back("backfill needs --guard-triggers to keep these from firing: " +
                   join(fired, ", "));
  }
  if (migration.keeps_names()) {
    list.emplace_back(
        "with --keep-names the new build cannot run beside the old one here. Keep the integer "
        "build "
        "through switch; stop it; run contract; then start the UUID build. To migrate with no "
        "pause, "
        "leave out --keep-names and map the model's id to the twin");
  }
  if (migration.stage == Stage::absent &&
      bindings_of(catalog, migration.rekey().parents.at(0)).at("type") == "UUID") {
    list.emplace_back(
        "the twins will be of MariaDB's type UUID, which is read as text. Give --binary for "
        "BINARY(16) if the "
        "application expects 16 bytes, as Hibernate does through MySQL's Connector/J: it misreads "
        "a UUID");
  }
  for (const Parent& parent : migration.rekey().parents) {
    if (catalog.column(parent.table, parent.key).identity == schema::Identity::none) {
      list.push_back(shown(parent.table, parent.key) +
                     " is not AUTO_INCREMENT, so every INSERT must give it until contract");
    }
  }
  if (const Strings loose = links_without_keys(catalog, migration); !loose.empty()) {
    list.push_back(
        "a write of " + join(loose, ", ") +
        " will share-lock its parent's row, as a foreign key would. Transactions that "
        "then update the same parent can deadlock: retry them, or lock the parent first");
  }
  for (const std::string& move : misplaced_twins(catalog, migration)) {
    list.push_back(move +
                   ", so contract moves columns and needs --reorder-columns. Give that once "
                   "no INSERT goes without a column list, and no SELECT * is read by position");
  }
  for (const TableName& table : migration.tables()) {
    for (const auto& [integer, twin] : migration.twins_in(table)) {
      if (!migration.replaced_in(table).contains(integer)) {
        list.push_back(shown(table, integer) +
                       " stays for the other types. After contract both it and " + shown(twin) +
                       " allow NULL, and each has the indexes");
      }
    }
  }
  return list;
}

}  // namespace

Findings findings(Planner& planner, const Catalog& catalog, const Migration& migration) {
  const Dependents dependents = find_dependents(catalog, migration);
  Findings found{.inventory = inventory(planner, catalog, migration, dependents.views),
                 .warnings = warnings(catalog, migration)};
  for (const std::string& warning : dependents.warnings) {
    found.warnings.push_back("at contract, " + warning);
  }
  Strings before_verify = unmatched_changes(catalog, migration);
  append(before_verify, missing_grants(catalog, migration));
  for (const std::string& obstacle : before_verify) {
    found.obstacles.push_back("verify will refuse while " + obstacle);
  }
  for (const std::string& obstacle : dependents.obstacles) {
    found.obstacles.push_back("contract will refuse while " + obstacle);
  }
  return found;
}

Risks risks(Step step, const Migration& migration) {
  const StepRisks& row = *std::ranges::find(step_risks, step, &StepRisks::step);
  const bool swaps = step == Step::contract && migration.keeps_names();
  return {std::string(row.breaks),
          std::string(row.locks) +
              (swaps ? " All the tables that links join, together, while their names change." : ""),
          time_of_statement};
}

Strings facts(const Catalog& catalog, const Migration& migration) {
  Strings list = describe_keys(catalog, migration);
  if (const Value holder = catalog.session.turn_holder(migration.chosen[0]); !holder.is_null()) {
    list.push_back("A step is running, in connection " + holder.text() + ".");
  }
  if (has_guards(catalog, migration)) {
    list.emplace_back("Your triggers are guarded until `backfill` or `rollback` ends.");
  }
  return list;
}

}  // namespace idmill::db::migrate::mysql
