#include "db/migrate/stored_options.hpp"

#include <fmt/core.h>

#include "db/migrate/loose_links.hpp"
#include "db/migrate/names.hpp"

namespace idmill::db::migrate {
namespace {

void compare_parents(const LiveSchema& catalog, const State& state, Strings& differences) {
  const Options& options = catalog.options;
  const auto compare = [&](const std::string& option, const std::string& given,
                           const std::string& stored) {
    if (given != stored) {
      add_once(differences,
               option + " is " + given + ", but was " + (stored.empty() ? "not given" : stored));
    }
  };
  for (const Parent& parent : state.parents) {
    if (!catalog.schema.find(parent.table)) {
      continue;
    }
    const Table& table = catalog.table(parent.table);
    if (options.column) {
      compare("--column", catalog.column_named(table, *options.column), parent.id);
    }
    const std::string time =
        options.created_at ? catalog.column_named(table, *options.created_at) : "";
    if (options.created_at && (table.find(time) || !parent.created_at.empty())) {
      compare("--created-at", time, parent.created_at);
    }
    if (options.time_zone && !parent.time_zone.empty()) {
      compare("--time-zone", catalog.zone_named(*options.time_zone), parent.time_zone);
    }
    if (options.adopt && !parent.adopted) {
      add_once(differences, std::string("--adopt was not given"));
    }
  }
  if (options.kind) {
    compare("--kind", std::string(name_of(*options.kind)), std::string(name_of(state.kind)));
  }
}

}  // namespace

State state_in(const TableName& table, const Rows& rows,
               const std::function<void(State&)>& adjust) {
  if (rows.empty()) {
    refuse(Code::bad_state,
           shown(table) + " is empty: restore the migration's state from a dump of its data");
  }
  State state = decode(rows[0][0].integer(), rows[0][1].text());
  if (adjust) {
    adjust(state);
  }
  if (state_table(state.chosen[0]) != table) {
    refuse(Code::bad_state, shown(table) + " describes " + shown(state.chosen[0]) +
                                ", which is not beside it: undo its renaming, or drop " +
                                shown(table));
  }
  return state;
}

Strings store_in(const std::string& table, const State& state, const std::string& document) {
  if (state.stage == Stage::absent) {
    return {"DROP TABLE " + table};
  }
  return {"UPDATE " + table + " SET format = " + std::to_string(state_format) +
          ", state = " + document};
}

void require_same_options(const LiveSchema& catalog, const State& state, Step step) {
  const Options& options = catalog.options;
  Strings differences;
  compare_parents(catalog, state, differences);
  if (options.keep_names && !state.keep_names) {
    differences.emplace_back("--keep-names was not given");
  }
  const bool takes_links =
      (step == Step::plan || step == Step::expand || step == Step::run) && !state.past_expanding();
  if (!takes_links && state.stage != Stage::contracted) {
    for (const std::string& spelling : options.references) {
      const ColumnName link = catalog.find_column("--references", link_spelling(spelling));
      if (!state.twins_in(link.table).contains(link.column) &&
          catalog.column(link.table, link.column).type != name_of(state.kind)) {
        differences.push_back("--references " + spelling +
                              " was not given; `expand` can add it before " +
                              (state.converts() ? "`switch`" : "`contract`"));
      }
    }
  }
  refuse_if_any(Code::other_options,
                "the migration of " + shown(state.chosen) + " began with other options",
                differences);
}

void require_ids(const LiveSchema& catalog, const State& state) {
  const std::string record = shown(state_table(state.chosen[0]));
  for (const Parent& parent : state.parents) {
    if (parent.expanded && !catalog.schema.find(parent.table, parent.id)) {
      refuse(Code::bad_state, fmt::format("{0} describes {1}, which is not there: undo its "
                                          "renaming or, if the table was made anew, drop {0}",
                                          record, shown(parent.table, parent.id)));
    }
  }
}

bool dismiss_unrelated(const LiveSchema& catalog, State& state) {
  const std::size_t before = state.unrelated.size();
  for (const std::string& spelling : catalog.options.unrelated) {
    add_once(state.unrelated, catalog.find_column("--unrelated", spelling));
  }
  return state.unrelated.size() > before;
}

std::vector<Action> consent_to_contract(const State& state, const Options& options,
                                        const Strings& loose,
                                        const std::vector<ColumnName>& dropped) {
  const Strings names =
      each(dropped, [](const ColumnName& name) { return shown(name.table, name.column); });
  return {{"check that no likely link is left behind",
           Proof{Code::unfollowed_links,
                 "cannot contract while these seem to refer to the old keys. Dismiss each with "
                 "--unrelated, or follow it with " +
                     std::string(state.converts() ? "`rollback`, then `run --references`"
                                                  : "`run --references`"),
                 loose}},
          {"check that --yes was given",
           Proof{Code::not_confirmed,
                 "contract cannot be rolled back. Confirm with --yes that nothing reads or writes "
                 "these",
                 options.confirmed ? Strings() : names}}};
}

}  // namespace idmill::db::migrate
