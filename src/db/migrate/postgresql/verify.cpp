#include <algorithm>

#include "db/migrate/edges.hpp"
#include "db/migrate/postgresql/next_views.hpp"
#include "db/migrate/postgresql/object_names.hpp"
#include "db/migrate/postgresql/sql.hpp"
#include "db/migrate/postgresql/steps.hpp"
#include "db/migrate/postgresql/triggers.hpp"

namespace idmill::db::migrate::postgresql {
namespace {

const schema::ForeignKey* key_named(const Catalog& catalog, const SavedKey& key) {
  const auto& keys = catalog.table(key.table).foreign_keys;
  const auto found = std::ranges::find(keys, key.name, &schema::ForeignKey::name);
  return found == keys.end() ? nullptr : *found;
}

/// `contract` keeps only the twins' keys, so a change made to an integer's alone would be lost.
Strings missing_twin_keys(const Catalog& catalog, const State& state) {
  Strings faults;
  for (const KeyPair& pair : key_pairs(catalog, state)) {
    const schema::ForeignKey* model = key_named(catalog, pair.integers);
    const auto matches = [&](const schema::ForeignKey* key) {
      const SavedKey found = saved(*key);
      return found.columns == pair.twins.columns && found.parent == pair.twins.parent &&
             found.parent_columns == pair.twins.parent_columns && key->timing == model->timing &&
             key->on_update == model->on_update && key->on_delete == model->on_delete;
    };
    if (model && std::ranges::none_of(model->table->foreign_keys, matches)) {
      faults.push_back(shown(pair.twins.table, pair.twins.columns.back()) +
                       " has no foreign key like " + shown(pair.integers.name) + ": make " +
                       shown(pair.twins.name) + " " + pair.twins.definition);
    }
  }
  return faults;
}

void prove_parent(const Catalog& catalog, const Parent& parent, Proof& proof) {
  const std::string name = shown(parent.table, parent.id);
  if (const Column* id = catalog.schema.find(parent.table, parent.id); !id || !id->unique) {
    proof.faults.push_back(name + " has no unique index: run `backfill`");
  }
  proof.queries.push_back(statement(
      "parent_proof",
      words_of(parent) + Words{{"name", literal(name)}, {"key_name", literal(shown(parent.key))}}));
  for (const Link& link : parent.links) {
    const Column& column = catalog.column(link.table, link.column);
    const bool enforced = std::ranges::any_of(column.foreign_keys, [&](const auto* key) {
      return key->valid && (column.table->partitioned || column.table->below.empty()) &&
             key->columns == std::vector{&column} && key->parent == parent.table;
    });
    const Words words{{"name", literal(shown(link.table, link.twin))},
                      {"key_name", literal(shown(link.column))},
                      {"enforced", sql_boolean(enforced)}};
    proof.queries.push_back(statement("link_proof", words_of(parent, link) + words));
  }
}

/// Each query reads one snapshot, and the triggers keep right whatever is written after it.
void prove(Draft& draft) {
  const State& state = draft.state;
  Proof proof{.headline = "verification of " + shown(state.chosen) + " failed",
              .faults = unfollowed_keys(draft.catalog, state)};
  if (state.stage >= Stage::switched) {
    append(proof.faults, missing_twin_keys(draft.catalog, state));
  }
  for (const auto& [table, triggers] : needed_triggers(state)) {
    proof.queries.push_back(statement("trigger_proof", {{"relation", literal(table)},
                                                        {"name", literal(shown(table))},
                                                        {"triggers", literals(triggers)}}));
  }
  for (const Parent& parent : state.parents) {
    prove_parent(draft.catalog, parent, proof);
  }
  for (const Conversion& conversion : state.conversions) {
    if (!state.swapped) {
      append(proof.queries, value_proofs(draft.catalog, state, conversion));
      proof.queries.push_back(
          statement("conversion_proof", conversion_words(state.kind, conversion, "c")));
    }
  }
  draft.add("verify every row, with queries that only read", proof);
}

void open_for_uuids(Draft& draft) {
  State& state = draft.state;
  state.uuid_writes = true;
  for (Parent& parent : state.parents) {
    for (Link& link : parent.links) {
      link.not_null = !draft.catalog.column(link.table, link.column).nullable;
    }
    draft.commit("let the links to " + shown(parent.table) + " be written as UUIDs alone", {},
                 trigger_functions(draft, parent));
  }
  if (state.keep_names && !state.converts()) {
    publish_views(draft);
  }
  state.stage = std::max(state.stage, Stage::verified);
  draft.save();
}

}  // namespace

Strings value_proofs(const Catalog& catalog, const State& state, const Conversion& conversion) {
  if (state.kind != Target::uuid) {
    return {};
  }
  const Words words = conversion_words(state.kind, conversion, "c");
  const Words twins = state.twins_in(conversion.table);
  const Column& column = catalog.column(conversion.table, conversion.column);
  Strings queries{statement("unconvertible", words)};
  for (const Index& index : column.table->indexes) {
    if (!index.unique || index.partial || !contains(index.columns, &column) ||
        contains(index.columns, nullptr)) {
      continue;
    }
    std::string others;
    for (const Column* other : index.columns) {
      const std::string value = "c." + other->sql;
      others +=
          ", " + (twins.contains(other->name) ? statement("to_uuid", {{"value", value}}) : value);
    }
    add_once(queries, statement("collisions", words + Words{{"others", others}}));
  }
  return queries;
}

void require_verified(Draft& draft) {
  prove(draft);
  if (draft.state.stage < Stage::verified) {
    open_for_uuids(draft);
  }
}

void plan_verify(Draft& draft) {
  if (draft.state.stage == Stage::contracted) {
    draft.plan.outcome = {"Nothing to verify: the old columns are gone."};
    return;
  }
  prove(draft);
  if (draft.state.stage < Stage::backfilled) {
    draft.add("check that the backfill has ended",
              Proof{Code::wrong_stage, "cannot verify", {"`backfill` has not ended: run it"}});
  }
  open_for_uuids(draft);
}

}  // namespace idmill::db::migrate::postgresql
