#include <algorithm>

#include "db/migrate/postgresql/guards.hpp"
#include "db/migrate/postgresql/object_names.hpp"
#include "db/migrate/postgresql/replacement.hpp"
#include "db/migrate/postgresql/sql.hpp"
#include "db/migrate/postgresql/steps.hpp"
#include "db/migrate/postgresql/triggers.hpp"

namespace idmill::db::migrate::postgresql {
namespace {

/// What one UPDATE sets in a table. All its twins are filled at once, so each row is written once.
struct Assignments {
  Strings columns;
  Strings values;
  /// Whether a row needs it: in a form for a whole table, and in one for a single row.
  Strings unfilled;
  Strings unfilled_row;
  /// Setting a unique column takes the stronger lock anyway, and must not wait for it.
  bool unique = false;
};

class Backfill {
 public:
  explicit Backfill(Draft& draft) : draft_(draft), state_(draft.state) {}

  void plan() {
    silence_triggers();
    for (const Parent& parent : state_.parents) {
      fill_parent(parent);
    }
    stop_keeping_order();
    if (std::ranges::any_of(state_.parents, [](const Parent& one) { return !one.links.empty(); })) {
      // A transaction that saw a parent unfilled may still commit a child without a twin.
      draft_.add("wait until the transactions that are open have ended", Await());
    }
    for (const TableName& table : state_.tables()) {
      fill_table(table, state_.converts() ? conversions_in(table) : links_in(table));
    }
    restore_triggers(draft_, guarded_);
    for (const Parent& parent : state_.parents) {
      if (!id_is_unique(parent)) {
        draft_.build(key_index(draft_, parent, parent.id));
      }
      for (const Link& link : parent.links) {
        index_twin(link);
      }
    }
    if (state_.keep_names && !state_.converts()) {
      copy_unique_indexes();
    }
    state_.stage = std::max(state_.stage, Stage::backfilled);
    draft_.save();
  }

 private:
  void silence_triggers() {
    const Silencing silencing = choose_silencing(draft_.catalog, state_);
    settings_ = statement("batch_settings", {{"tag", literal(migration_tag(state_))}}) +
                (silencing.by_role ? ";\nSET LOCAL session_replication_role = replica" : "");
    guarded_ = guarded_tables(draft_.catalog, state_);
    if (!silencing.needs_guards()) {
      return;
    }
    state_.guard_triggers = state_.guard_triggers || draft_.session.options().guard_triggers;
    draft_.add(
        "check that --guard-triggers was given",
        Proof{.code = Code::triggers_would_fire,
              .headline = "these triggers would fire for every row filled, and "
                          "session_replication_role is not granted or does not stop them. Give "
                          "--guard-triggers, and they will skip the backfill's updates, fire as "
                          "usual for all others, and be restored afterwards",
              .faults = state_.guard_triggers ? Strings() : silencing.names()});
    draft_.store_state();
    guard_triggers(draft_, silencing);
    for (const schema::Trigger* trigger : silencing.triggers) {
      add_once(guarded_, draft_.catalog.root(trigger->table->table_name()));
    }
  }

  bool id_is_unique(const Parent& parent) const {
    const Column* id = draft_.catalog.schema.find(parent.table, parent.id);
    return id != nullptr && id->unique;
  }

  void fill_parent(const Parent& parent) {
    if (state_.undated_time != 0) {
      const Words words = words_of(parent) + draft_.private_table(order_table(parent)) +
                          Words{{"millisecond", old_millisecond(state_, parent, "c")}};
      const std::string rows = " the rows of " + shown(parent.table) + " that share a millisecond";
      draft_.change("make a table for the ids of" + rows, {}, {statement("create_order", words)});
      draft_.add("order" + rows, Online{{statement("fill_order", words)}},
                 fill("SELECT EXISTS (SELECT FROM {order})", words));
      draft_.change("let an update fill one of" + rows, {}, {mint_function(draft_, parent, true)});
    }
    const std::string unfilled = "c." + quote(parent.id) + " IS NULL";
    fill_table(parent.table, {.columns = {parent.id},
                              .values = {old_id(state_, parent, "c")},
                              .unfilled = {unfilled},
                              .unfilled_row = {unfilled},
                              .unique = id_is_unique(parent)});
  }

  void stop_keeping_order() {
    if (state_.undated_time == 0) {
      return;
    }
    state_.undated_time = 0;
    for (const Parent& parent : state_.parents) {
      draft_.change("drop the order of the rows of " + shown(parent.table), {},
                    {mint_function(draft_, parent), "DROP TABLE " + quote(order_table(parent))});
    }
    draft_.commit("record that every old row has its id", {}, {});
  }

  Assignments links_in(const TableName& table) const {
    Assignments set;
    for (const Parent& parent : state_.parents) {
      for (const Link& link : parent.links) {
        if (link.table != table) {
          continue;
        }
        // The links of a polymorphic column share a twin, and each row belongs to one of them.
        if (!contains(set.columns, link.twin)) {
          set.columns.push_back(link.twin);
          set.values.push_back("c." + quote(link.twin));
        }
        const auto place = std::ranges::find(set.columns, link.twin) - set.columns.begin();
        std::string& value = set.values.at(static_cast<std::size_t>(place));
        value = statement("right_twin", words_of(parent, link) + Words{{"otherwise", value}});
        set.unfilled.push_back(statement("twin_unfilled", words_of(parent, link)));
      }
    }
    for (std::size_t i = 0; i < set.columns.size(); ++i) {
      set.unfilled_row.push_back("c." + quote(set.columns[i]) + " IS DISTINCT FROM " +
                                 set.values[i]);
    }
    return set;
  }

  Assignments conversions_in(const TableName& table) const {
    Assignments set;
    for (const Conversion& conversion : state_.conversions) {
      if (conversion.table == table) {
        const Words words = conversion_words(state_.kind, conversion, "c");
        set.columns.push_back(conversion.twin);
        set.values.push_back(words.at("forward"));
        set.unfilled.push_back(fill("c.{twin} IS DISTINCT FROM {forward}", words));
      }
    }
    set.unfilled_row = set.unfilled;
    return set;
  }

  void fill_table(const TableName& table, const Assignments& set) {
    if (set.columns.empty()) {
      return;
    }
    Strings assignments;
    for (std::size_t i = 0; i < set.columns.size(); ++i) {
      assignments.push_back(quote(set.columns[i]) + " = " + set.values[i]);
    }
    const std::string columns = join(each(set.columns, [](auto& one) { return shown(one); }), ", ");
    for (const TableName& leaf : draft_.catalog.leaves(table)) {
      const Words words{{"leaf", quote(leaf)},
                        {"assignments", join(assignments, ", ")},
                        {"unfilled", join(set.unfilled, " OR ")},
                        {"unfilled_row", join(set.unfilled_row, " OR ")},
                        {"row_lock", set.unique ? "UPDATE" : "NO KEY UPDATE"},
                        {"batch_size", std::to_string(batch_size(draft_.session.options()))}};
      const std::string subject = shown(leaf) + " (" + columns + ")";
      draft_.add("fill " + subject + ", in batches",
                 Fill{.table = leaf,
                      .rows = draft_.catalog.estimated_rows(leaf),
                      .batches = statement("list_batches", words),
                      .batch = {settings_, statement("fill_batch", words)},
                      // Truncating would take an exclusive lock.
                      .vacuum = "VACUUM (TRUNCATE false, SKIP_LOCKED) " + quote(leaf),
                      .subject = subject,
                      .counted = true});
    }
    draft_.add("analyze " + shown(table) + " (" + columns + ")",
               Online{{"ANALYZE " + quote(table) + " (" + quote_all(set.columns) + ")"}});
  }

  void index_twin(const Link& link) {
    const IndexBuild whole = twin_index(link.table, link);
    const Table& table = draft_.catalog.table(link.table);
    const auto built = std::ranges::find(table.indexes, whole.name, &Index::name);
    if (table.partitioned && built != table.indexes.end() && built->valid) {
      return;
    }
    for (const TableName& leaf : draft_.catalog.leaves(link.table)) {
      draft_.build(twin_index(leaf, link));
    }
    if (table.partitioned) {
      draft_.change("join the indexes of the partitions of " + shown(link.table),
                    {{link.table}, Blocks::writers},
                    {"CREATE INDEX IF NOT EXISTS " + quote(whole.name) + " ON " + table.sql + " " +
                     whole.shape});
    }
  }

  /// The UUID build's ON CONFLICT needs them before `contract`, which then finds them built.
  void copy_unique_indexes() {
    for (const TableName& table : state_.tables()) {
      const Words links = state_.replaced_in(table);
      const auto parent = std::ranges::find(state_.parents, table, &Parent::table);
      for (const Index& index : draft_.catalog.table(table).indexes) {
        const bool is_key = parent != state_.parents.end() &&
                            (index.primary || index.name == parent->key_constraint);
        const auto copy = copy_on_twins(draft_.catalog, state_, index);
        if (copy && index.unique && index.valid && index.timing == Timing::immediate && !is_key &&
            !index.table->partitioned && std::ranges::any_of(index.uses, [&](const Column* used) {
              return links.contains(used->name);
            })) {
          draft_.build(*copy);
        }
      }
    }
  }

  Draft& draft_;
  State& state_;
  /// The SET LOCAL statements of each batch.
  std::string settings_;
  TableNames guarded_;
};

}  // namespace

IndexBuild twin_index(const TableName& table, const Link& link) {
  return {.table = table,
          .name = uuid_index_name(table, link.twin),
          .shape = "USING btree (" + quote(link.twin) + ")"};
}

Strings backfill_refusals(Session& session, const TableName& table) {
  Strings reasons = session.read_list("table_refusals", {quote(table)});
  for (const Row& check :
       reasons.empty() ? session.read("unproven_checks", {quote(table)}) : Rows()) {
    if (session.scan(check[1].text()).at(0)[0].boolean()) {
      reasons.push_back(check[0].text());
    }
  }
  return reasons;
}

void plan_backfill(Draft& draft) {
  if (draft.state.stage == Stage::contracted || draft.state.swapped) {
    draft.plan.outcome = {draft.state.converts() ? "Nothing to fill: the new type is in place."
                                                 : "Nothing to fill: the integers are gone."};
    return;
  }
  Proof fillable{.code = Code::unsupported_schema, .headline = "cannot backfill"};
  for (const TableName& table : draft.state.tables()) {
    append(fillable.faults, backfill_refusals(draft.session, table));
  }
  draft.add("check that the tables can be updated", fillable);
  Backfill(draft).plan();
}

}  // namespace idmill::db::migrate::postgresql
