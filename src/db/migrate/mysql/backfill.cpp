#include <algorithm>

#include "db/migrate/mysql/guards.hpp"
#include "db/migrate/mysql/keys.hpp"
#include "db/migrate/mysql/sql.hpp"
#include "db/migrate/mysql/steps.hpp"
#include "db/migrate/mysql/words.hpp"

namespace idmill::db::migrate::mysql {
namespace {

/// What one UPDATE sets in a table.
struct Assignments {
  /// From each twin to its value.
  Words values;
  /// Conditions: a row needs it; it leaves the other rows alone.
  Strings needed;
  std::string only = "TRUE";
};

void fill_table(Draft& draft, const TableName& name, const Assignments& set) {
  const Table& table = draft.catalog.table(name);
  Strings assignments = each(set.values, [](const auto& entry) {
    return "c." + quote(entry.first) + " = " + entry.second;
  });
  for (const Column& column : table.columns) {
    if (!column.on_update.empty()) {
      assignments.push_back("c." + column.sql + " = c." + column.sql);
    }
  }
  Fill work = sweep_of(draft.state, table);
  const Words words{{"source", work.source},
                    {"needed", join(set.needed, " OR ")},
                    {"only", set.only},
                    {"assignments", join(assignments, ", ")}};
  work.batches = statement("find_rows", words);
  work.batch = {statement("batch_settings"), statement("lock_batch", words),
                statement("fill_batch", words)};
  work.subject =
      shown(name) + " (" +
      join(each(set.values, [](const auto& entry) { return shown(entry.first); }), ", ") + ")";
  draft.add("fill " + work.subject + ", in batches", work);
}

void fill_parent(Draft& draft, const Parent& parent) {
  Words words = words_of(draft.catalog, parent);
  const std::string unfilled = statement("unfilled", words);
  if (draft.state.kind == Target::v4) {
    fill_table(draft, parent.table, {{{parent.id, fresh_id(Target::v4)}}, {unfilled}, unfilled});
    return;
  }
  words["millisecond"] =
      millisecond_of(parent, "c", "(0 + " + std::to_string(draft.state.undated_time) + ")");
  words["middle"] = statement("placed_middle", words);
  const std::string rows = " the rows of " + shown(parent.table) + " that share a millisecond";
  draft.add("make a temporary table for" + rows, Online{{statement("create_order", words)}});
  draft.add("order" + rows, Online{{statement("fill_order", words)}},
            fill("SELECT NOT EXISTS (SELECT 1 FROM {parent} c WHERE {unfilled})", words));
  fill_table(draft, parent.table, {{{parent.id, statement("v7_at", words)}}, {unfilled}, unfilled});
  draft.add("drop that table", Online{{fill("DROP TEMPORARY TABLE {order}", words)}});
}

/// All the twins of a table are filled at once, so each row is written once.
void fill_links(Draft& draft, const TableName& table) {
  Assignments set;
  Words right;
  for (const Parent& parent : draft.state.parents) {
    for (const Link& link : parent.links) {
      if (link.table != table) {
        continue;
      }
      // The links of a polymorphic column share a twin, and each row belongs to one of them.
      const Words words = words_of(draft.catalog, parent, link, "c");
      const auto extend = [&](Words& values, bool reads_parent) {
        std::string& value = values.try_emplace(link.twin, words.at("unchanged")).first->second;
        if (reads_parent) {
          value = statement("right_twin", words + Words{{"otherwise", value}});
        }
      };
      extend(right, true);
      extend(set.values, parent.table != table);  // The trigger fills a link to its own table.
    }
  }
  set.needed = each(right, [](const auto& entry) {
    return "NOT c." + quote(entry.first) + " <=> " + entry.second;
  });
  if (!right.empty()) {
    fill_table(draft, table, set);
  }
}

/// A cascade fires no trigger, so only its own foreign key can change a twin with its integer.
/// A second sweep mends what cascades did before that key was there.
void follow_cascades(Draft& draft, const TableName& table) {
  if (std::ranges::any_of(
          integer_foreign_keys(draft.state, draft.catalog.table(table)),
          [&](const auto* key) { return cascades_past_twins(draft.state, *key); })) {
    copy_foreign_keys(draft, table, true);
    fill_links(draft, table);
    Action& sweep = draft.plan.actions.back();
    sweep.purpose = "mend the twins of " + shown(table) + " whose integers a cascade has changed";
    std::get<Fill>(sweep.work).subject.clear();
  }
}

}  // namespace

void plan_backfill(Draft& draft) {
  State& state = draft.state;
  if (state.irreversible) {
    draft.plan.outcome = {"Nothing to fill: the integers are gone."};
    return;
  }
  state.guard_triggers = state.guard_triggers || draft.session.options().guard_triggers;
  draft
      .add(
          "check that no trigger of yours would fire",
          Proof{.code = Code::triggers_would_fire,
                .headline = "these triggers would fire for every row filled. Give "
                            "--guard-triggers, and they will skip the backfill's updates, fire as "
                            "usual for all others, and be restored afterwards",
                .faults = state.guard_triggers ? Strings() : update_triggers(draft.catalog, state)})
      .state = state;
  with_guards(draft, [&] {
    for (const Parent& parent : state.parents) {
      fill_parent(draft, parent);
    }
    for (const TableName& table : state.tables()) {
      fill_links(draft, table);
    }
    for (const TableName& table : state.tables()) {
      copy_indexes(draft, table);
    }
    for (const TableName& table : state.tables()) {
      follow_cascades(draft, table);
    }
  });
  state.stage = std::max(state.stage, Stage::backfilled);
  draft.save();
}

}  // namespace idmill::db::migrate::mysql
