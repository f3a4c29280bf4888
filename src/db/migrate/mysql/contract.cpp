#include <algorithm>

#include "db/migrate/loose_links.hpp"
#include "db/migrate/mysql/definition.hpp"
#include "db/migrate/mysql/dependents.hpp"
#include "db/migrate/mysql/keys.hpp"
#include "db/migrate/mysql/sql.hpp"
#include "db/migrate/mysql/steps.hpp"
#include "db/migrate/mysql/swap.hpp"
#include "db/migrate/mysql/triggers.hpp"
#include "db/migrate/mysql/words.hpp"
#include "db/migrate/stored_options.hpp"

namespace idmill::db::migrate::mysql {
namespace {

void require_consent(Draft& draft) {
  const State& state = draft.state;
  const Dependents dependents = find_dependents(draft.catalog, state);
  for (const std::string& warning : dependents.warnings) {
    draft.plan.notes.push_back("warning: " + warning);
  }
  draft.add("check that nothing would break",
            Proof{Code::dependent_objects, "cannot contract while", dependents.obstacles});
  std::vector<ColumnName> dropped;
  for (const TableName& table : state.tables()) {
    for (const auto& [integer, twin] : state.replaced_in(table)) {
      dropped.push_back({table, integer});
    }
  }
  // `plan` has looked already, and this look reads more rows.
  const Strings loose =
      draft.session.read_only() ? Strings() : find_loose_links(draft.catalog, state, true).likely;
  append(draft.plan.actions, consent_to_contract(state, draft.session.options(), loose, dropped));
}

/// The triggers record what is written from now on, and the batches copy what is there.
void save_maps(Draft& draft) {
  State& state = draft.state;
  Proof names_are_free{Code::dependent_objects, "cannot contract while these have a map's name"};
  for (Parent& parent : state.parents) {
    if (!std::exchange(parent.map_made, true) && draft.has({map_table(parent)})) {
      names_are_free.faults.push_back(shown(map_table(parent)));
    }
  }
  state.stage = Stage::contracting;
  draft.add("check that the maps' names are free", names_are_free).state = state;
  for (const Parent& parent : state.parents) {
    if (const Object map{map_table(parent)}; !draft.has(map)) {
      draft.change("make " + shown(map.table), map.table,
                   {statement("create_map", words_of(draft.catalog, parent))}, {map});
    }
  }
  install_triggers(draft, Duty::map);
  for (const Parent& parent : state.parents) {
    Fill work{.table = map_table(parent),
              .rows = draft.catalog.table(parent.table).rows.value_or(0),
              .source = quote(parent.table) + " c FORCE INDEX (" + quote(old_key_name) + ")",
              .cursor = {"c." + quote(parent.key)}};
    Words words = words_of(draft.catalog, parent) + Words{{"source", work.source}};
    words["needed"] = statement("unmapped", words);
    work.batches = statement("find_rows", words);
    work.batch = {statement("copy_map", words)};
    draft.add("fill " + shown(map_table(parent)) + ", in batches", work);
  }
}

/// Rows of the followed types will have none.
void let_kept_integers_be_null(Draft& draft) {
  std::vector<ColumnName> seen;
  for (const Parent& parent : draft.state.parents) {
    for (const Link& link : parent.links) {
      const Column* column = draft.catalog.schema.find(link.table, link.column);
      if (link.keeps_integer && column != nullptr && !column->nullable &&
          !contains(seen, ColumnName{link.table, link.column})) {
        seen.push_back({link.table, link.column});
        const Words words = catalog_words(link.table, link.column);
        draft.change(
            "let " + shown(link.column) + " be NULL", link.table,
            {alter(link.table, {"MODIFY " + column->sql + " " + definition_of(*column, true)},
                   Effort::rebuild)},
            {}, {}, Effort::rebuild,
            fill("SELECT EXISTS ({column_exists} AND IS_NULLABLE = 'YES')", words));
      }
    }
  }
}

void pass_the_point_of_no_return(Draft& draft) {
  State& state = draft.state;
  for (const TableName& name : state.tables()) {
    const Table& table = draft.catalog.table(name);
    append(state.replaced_names, each(integer_indexes(state, table), &Index::name));
    append(state.replaced_names,
           each(integer_foreign_keys(state, table), &schema::ForeignKey::name));
  }
  state.irreversible = true;
  draft.add("record that there is no way back", Change()).state = state;
}

void drop_integers(Draft& draft, const TableName& table) {
  Strings columns;
  for (const auto& [integer, twin] : draft.state.replaced_in(table)) {
    const std::string name = retired_name(integer);
    if (draft.has({table, Sort::column, name})) {
      columns.push_back(name);
    }
  }
  Strings indexes;
  for (const Index* index : integer_indexes(draft.state, draft.catalog.table(table))) {
    const std::string name = name_after_switch(*index);
    if (draft.has({table, Sort::index, name})) {
      indexes.push_back(name);
    }
  }
  draft.drop_columns(table, columns, indexes);
}

/// An index can be renamed. A foreign key is made again.
void restore_names(Draft& draft, const TableName& table) {
  const auto& keys = draft.catalog.table(table).foreign_keys;
  Strings renamings;
  Strings remakings;
  std::vector<Object> indexes;
  std::vector<Object> foreign_keys;
  for (const std::string& name : draft.state.replaced_names) {
    const std::string copy = copy_name(name);
    if (const Object index{table, Sort::index, copy};
        draft.has(index) && !contains(indexes, index)) {
      renamings.push_back("RENAME INDEX " + quote(copy) + " TO " + quote(name));
      indexes.push_back(index);
    }
    const auto model = std::ranges::find_if(
        keys, [&](const auto* key) { return key->name == name || key->name == copy; });
    if (const Object key{table, Sort::key, copy};
        draft.has(key) && !contains(foreign_keys, key) && model != keys.end()) {
      append(remakings, {"DROP FOREIGN KEY " + quote(copy),
                         add_foreign_key(draft.state, **model, name, true)});
      foreign_keys.push_back(key);
    }
  }
  if (!indexes.empty()) {
    draft.change("give the indexes of " + shown(table) + " their old names", table,
                 {alter(table, renamings, Effort::catalog)}, {}, indexes);
  }
  if (!foreign_keys.empty()) {
    draft.change("give the foreign keys of " + shown(table) + " their old names", table,
                 alter_unchecked(table, remakings), {}, foreign_keys);
  }
}

}  // namespace

void plan_contract(Draft& draft) {
  State& state = draft.state;
  if (!state.irreversible) {
    require_consent(draft);
    complete_switch(draft);
    save_maps(draft);
    pass_the_point_of_no_return(draft);
  }
  if (state.stage != Stage::contracted) {
    let_kept_integers_be_null(draft);
    swap_columns(draft);
    for (const TableName& table : state.tables()) {
      drop_integers(draft, table);
      restore_names(draft, table);
    }
    drop_triggers(draft, Duty::hold);
    state.stage = Stage::contracted;
    draft.save();
  }
  draft.plan.outcome.emplace_back("The integers and the triggers are gone.");
  for (const Parent& parent : state.parents) {
    draft.plan.outcome.push_back(shown(map_table(parent)) + " has each integer's UUID.");
  }
}

void plan_cleanup(Draft& draft) {
  draft.state.stage = Stage::absent;
  draft.save();
  draft.plan.outcome = {"The migration is complete, and its record is gone. The maps stay."};
}

}  // namespace idmill::db::migrate::mysql
