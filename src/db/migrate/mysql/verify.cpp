#include <algorithm>

#include "db/migrate/edges.hpp"
#include "db/migrate/mysql/keys.hpp"
#include "db/migrate/mysql/sql.hpp"
#include "db/migrate/mysql/steps.hpp"
#include "db/migrate/mysql/triggers.hpp"
#include "db/migrate/mysql/words.hpp"

namespace idmill::db::migrate::mysql {
namespace {

/// Each query reads one snapshot, and the triggers keep right whatever is written after it.
void prove(Draft& draft) {
  const State& state = draft.state;
  Proof proof{.headline = "verification of " + shown(state.chosen) + " failed",
              .faults = unfollowed_keys(draft.catalog, state)};
  append(proof.faults, missing_triggers(draft));
  if (state.stage < Stage::backfilled) {
    refuse(Code::wrong_stage, "cannot verify", {"`backfill` has not ended: run it"});
  }
  for (const Parent& parent : state.parents) {
    const Column* id = draft.catalog.schema.find(parent.table, parent.id);
    if (!draft.session.read_only() && (!id || !id->unique)) {
      proof.faults.push_back(shown(parent.table, parent.id) +
                             " has no unique index: run `backfill`");
    }
    proof.queries.push_back(statement("parent_proof", words_of(draft.catalog, parent)));
    for (const Link& link : parent.links) {
      const bool enforced = !draft.catalog.column(link.table, link.column).parents.empty();
      proof.queries.push_back(
          statement("link_proof", words_of(draft.catalog, parent, link, "c") +
                                      Words{{"enforced", enforced ? "TRUE" : "FALSE"}}));
    }
  }
  draft.add("verify every row, with queries that only read", proof);
}

void verify(Draft& draft) {
  State& state = draft.state;
  prove(draft);
  state.uuid_writes = true;
  install_triggers(draft, Duty::sync);
  state.stage = std::max(state.stage, Stage::verified);
}

}  // namespace

void plan_verify(Draft& draft) {
  if (draft.state.irreversible) {
    draft.plan.outcome = {"Nothing to verify: the old columns are gone."};
    return;
  }
  verify(draft);
  draft.save();
}

void complete_switch(Draft& draft) {
  State& state = draft.state;
  verify(draft);
  state.stage = std::max(state.stage, Stage::switching);
  draft.save();
  for (const TableName& table : state.tables()) {
    copy_indexes(draft, table);
  }
  for (const TableName& table : state.tables()) {
    copy_foreign_keys(draft, table, false);
  }
  for (const TableName& table : state.tables()) {
    move_key(draft, table, true);
  }
  for (Parent& parent : state.parents) {
    parent.key_moved = true;
  }
  state.stage = std::max(state.stage, Stage::switched);
  draft.save();
}

void plan_switch(Draft& draft) {
  if (draft.state.irreversible) {
    draft.plan.outcome = {"Nothing to switch: the integers are gone."};
    return;
  }
  complete_switch(draft);
  for (const Parent& parent : draft.state.parents) {
    draft.plan.outcome.push_back("The primary key of " + shown(parent.table) + " is " +
                                 shown(parent.id) + ".");
  }
}

}  // namespace idmill::db::migrate::mysql
