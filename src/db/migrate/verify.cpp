#include <algorithm>

#include "db/migrate/catalog.hpp"
#include "db/migrate/definition.hpp"
#include "db/migrate/migration.hpp"
#include "db/migrate/object_names.hpp"
#include "db/migrate/triggers.hpp"

namespace idmill::db::migrate {
namespace {

/// Each query reads one snapshot, and the triggers keep right whatever is written after it.
class Proof {
 public:
  explicit Proof(Migration& migration)
      : session_(migration.session),
        state_(migration.state),
        keys_(integer_foreign_keys(session_, state_)) {
    // A partitioned table lacks its foreign key while a switch is unfinished.
    keys_.insert(keys_.end(), state_.unfinished_keys.begin(), state_.unfinished_keys.end());
  }

  void check_schema() {
    check_triggers(state_.parent, parent_triggers(state_));
    for (const Link& link : state_.links) {
      check_triggers(link.table, link_triggers(link));
    }
    for (const ForeignKey& key : integer_foreign_keys(session_, state_)) {
      if (!state_.find_link(key.table, key.column)) {
        faults.push_back(key.table.shown(key.column) + " has a new foreign key and no twin: " +
                         (state_.key_moved ? "make it refer to " + shown(state_.id)
                                           : "run `expand` and `backfill` again"));
      }
    }
    if (!session_.read_value("column_is_unique", {state_.parent.sql(), state_.id}).boolean()) {
      faults.push_back(state_.parent.shown(state_.id) + " has no unique index: run `backfill`");
    }
  }

  /// `contract` keeps only the twins' keys, so a change made to an integer's alone would be lost.
  void check_twin_keys() {
    const std::vector<ForeignKey> twin_keys = foreign_keys_to(session_, state_.parent, state_.id);
    for (const ForeignKey& key : keys_) {
      const Link* link = state_.find_link(key.table, key.column);
      if (!link) {
        continue;
      }
      const auto on_twin = [&](const ForeignKey& each) {
        return foreign_key_between(each.definition, link->twin, state_.parent, state_.id);
      };
      const bool matched = std::ranges::any_of(twin_keys, [&](const ForeignKey& other) {
        return other.table == key.table && other.column == link->twin &&
               on_twin(other) == on_twin(key);
      });
      if (!matched) {
        faults.push_back(link->table.shown(link->twin) + " has no foreign key like " +
                         shown(key.name) + ": make " + shown(uuid_foreign_key_name(*link)) + " " +
                         on_twin(key));
      }
    }
  }

  void check_parent() {
    const std::string name = state_.parent.shown(state_.id);
    const std::string first = "; the first has " + shown(state_.key) + " ";
    const Row missing = session_.scan(statement("missing_ids", words_of(state_))).at(0);
    if (missing[0].integer() > 0) {
      faults.push_back(name + " is missing in " + count_rows(missing[0].integer()) + first +
                       missing[1].text() + ": run `backfill`");
    }
    const Row repeated = session_.scan(statement("repeated_ids", words_of(state_))).at(0);
    if (repeated[0].integer() > 0) {
      faults.push_back(name + " has repeated ids: " + repeated[0].text() + first +
                       repeated[1].text());
    }
    proven.push_back(name + ": " + count_rows(missing[2].integer()) +
                     ", no id missing or repeated.");
  }

  void check_link(const Link& link) {
    static const Words explanations{
        {"missing", "is missing in {rows}; the first has {first}: run `backfill`"},
        {"wrong",
         "points at another parent than its integer in {rows}; the first has {first}. `backfill` "
         "takes the integer as right"},
        {"bare", "has no integer beside it in {rows}: set the integer, or clear the twin"},
        {"orphan",
         "has an integer that refers to no parent in {rows}; the first has {first}: mend or "
         "delete them"}};
    const bool enforced = std::ranges::any_of(keys_, [&](const ForeignKey& key) {
      return key.table == link.table && key.column == link.column && key.valid;
    });
    const Words words = words_of(state_, link) + Words{{"enforced", enforced ? "true" : "false"}};
    const std::string name = link.table.shown(link.twin);
    std::int64_t right = 0;
    for (const Row& group : session_.scan(statement("link_faults", words))) {
      if (group[0].text() == "right") {
        right = group[1].integer();
        continue;
      }
      faults.push_back(name + " " +
                       fill(explanations.at(group[0].text()),
                            {{"rows", count_rows(group[1].integer())},
                             {"first", shown(link.column) + " " + group[2].text()}}));
    }
    proven.push_back(name + ": " + count_rows(right) + ", each with the same parent by both keys.");
  }

  Strings faults;
  Strings proven;

 private:
  void check_triggers(const Table& table, const Strings& names) {
    for (const std::string& name : names) {
      if (!session_.read_value("trigger_is_enabled", {table.sql(), name}).boolean()) {
        faults.push_back("trigger " + shown(name) + " on " + table.shown() +
                         " is missing or disabled");
      }
    }
  }

  Session& session_;
  const State& state_;
  std::vector<ForeignKey> keys_;
};

Strings prove(Migration& migration) {
  if (migration.session.rehearsing()) {
    migration.session.describe("-- Verifies every row, with queries that only read.");
    return {};
  }
  Proof proof(migration);
  proof.check_schema();
  if (migration.state.stage >= Stage::switched) {
    proof.check_twin_keys();
  }
  proof.check_parent();
  for (const Link& link : migration.state.links) {
    proof.check_link(link);
  }
  refuse_if_any("verification of " + migration.state.parent.shown() + " failed", proof.faults);
  return proof.proven;
}

}  // namespace

Strings verify(Migration& migration) {
  State& state = migration.state;
  migration.require(Stage::expanded, Step::verify);
  if (state.stage == Stage::contracted) {
    return {"Nothing to verify: the integers are gone."};
  }
  Strings proven = prove(migration);
  migration.require(Stage::backfilled, Step::verify);

  state.stage = std::max(state.stage, Stage::verified);
  state.uuid_writes = true;
  if (migration.session.rehearsing()) {
    migration.session.describe("-- Tells the trigger functions that UUIDs may be written alone.");
    return {};
  }
  for (Link& link : state.links) {
    link.not_null = column_of(migration.session, link.table, link.column).not_null;
  }
  migration.commit({}, [&] { return trigger_functions(state); });
  return proven;
}

}  // namespace idmill::db::migrate
