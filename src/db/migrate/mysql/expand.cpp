#include <algorithm>

#include "db/migrate/mysql/sql.hpp"
#include "db/migrate/mysql/steps.hpp"
#include "db/migrate/mysql/triggers.hpp"
#include "db/migrate/mysql/words.hpp"

namespace idmill::db::migrate::mysql {
namespace {

/// A twin that will be NOT NULL is so from the start, with the nil UUID for "not filled": to make
/// it so later would rebuild the table. It follows its integer, whose place it will take.
void add_twins(Draft& draft, const TableName& table) {
  const Table& live = draft.catalog.table(table);
  Strings clauses;
  std::vector<Object> made;
  const auto add = [&](const std::string& integer, const std::string& twin, bool not_null,
                       const Words& words) {
    const Object column{table, Sort::column, twin};
    if (draft.has(column) || contains(made, column)) {
      return false;
    }
    made.push_back(column);
    clauses.push_back(
        "ADD COLUMN " + quote(twin) +
        fill(not_null ? " {type} NOT NULL DEFAULT {nil} INVISIBLE" : " {type} NULL INVISIBLE",
             words) +
        (draft.catalog.places_columns(live) ? " AFTER " + quote(integer) : ""));
    return true;
  };
  for (const Parent& parent : draft.state.parents) {
    const Words words = words_of(draft.catalog, parent);
    if (parent.table == table) {
      add(parent.key, parent.id, true, words);
    }
    for (const Link& link : parent.links) {
      if (link.table == table && add(link.column, link.twin, link.not_null, words) &&
          needs_stand_in(draft.catalog, link)) {
        clauses.push_back("ALTER COLUMN " + quote(link.column) + " SET DEFAULT 0");
      }
    }
  }
  if (!made.empty()) {
    const Effort effort = Catalog::adds_instantly(live) ? Effort::instant : Effort::rebuild;
    const Strings names = each(made, [&](const Object& twin) { return shown(table, twin.name); });
    draft.change("add " + join(names, ", "), table, {alter(table, clauses, effort)}, made, {},
                 effort);
  }
}

}  // namespace

void plan_expand(Draft& draft) {
  State& state = draft.state;
  if (state.past_expanding()) {
    draft.plan.outcome = {"Nothing to add."};
    return;
  }
  const bool adds = state.lacks_twins() || !missing_triggers(draft).empty();
  const Object record{state_table(state.chosen[0])};
  if (adds) {
    state.stage = Stage::expanding;
  }
  if (draft.has(record)) {
    draft.save();
  } else {
    const Words words{{"state", quote(record.table)},
                      {"format", std::to_string(state_format)},
                      {"document", literal(encode(state))}};
    draft.objects.insert(record);
    draft.add("make " + shown(record.table) + ", for the state",
              Change{.statements = {statement("create_state", words)}, .transactional = false},
              presence(record, true));
  }
  install_triggers(draft, Duty::hold);
  for (const TableName& table : state.tables()) {
    add_twins(draft, table);
  }
  install_triggers(draft, Duty::sync);
  for (Parent& parent : state.parents) {
    parent.expanded = true;
    draft.plan.outcome.push_back(shown(parent.table, parent.id) + " and " +
                                 count_of(std::ssize(parent.links), "twin") + " are in place.");
    for (Link& link : parent.links) {
      link.expanded = true;
    }
  }
  state.stage = std::max(state.stage, Stage::expanded);
  draft.save();
}

}  // namespace idmill::db::migrate::mysql
