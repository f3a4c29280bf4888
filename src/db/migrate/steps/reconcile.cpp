#include <fmt/core.h>

#include <algorithm>

#include "db/migrate/model/names.hpp"
#include "db/migrate/steps/steps.hpp"
#include "db/migrate/survey/edges.hpp"
#include "db/migrate/survey/loose_links.hpp"

namespace idmill::db::migrate {
namespace {

void compare_parents(const LiveSchema& catalog, const Migration& migration, Strings& differences) {
  const Options& options = catalog.options;
  const auto compare = [&](const std::string& option, const std::string& given,
                           const std::string& stored) {
    if (given != stored) {
      add_once(differences,
               option + " is " + given + ", but was " + (stored.empty() ? "not given" : stored));
    }
  };
  for (const Parent& parent : migration.rekey().parents) {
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
}

void compare_retyped(const LiveSchema& catalog, const Migration& migration,
                     const std::string& spelling, Strings& differences) {
  for (const TableName& name : migration.chosen) {
    const Table* table = catalog.schema.find(name);
    const Column* column = table ? table->find(catalog.column_named(*table, spelling)) : nullptr;
    if (column == nullptr ||
        !(migration.has_twin({name, column->name}) || is_finished(migration, *column))) {
      add_once(differences, "--column " + spelling + " was not given");
    }
  }
}

void require_same_options(const LiveSchema& catalog, const Migration& migration, Step step) {
  const Options& options = catalog.options;
  Strings differences;
  if (migration.is_rekey()) {
    compare_parents(catalog, migration, differences);
  } else if (options.column) {
    compare_retyped(catalog, migration, *options.column, differences);
  }
  if (options.kind && options.kind != migration.kind) {
    differences.push_back(
        fmt::format("--kind is {}, but was {}", name_of(*options.kind), name_of(migration.kind)));
  }
  if (options.keep_names && !migration.keeps_names()) {
    differences.emplace_back("--keep-names was not given");
  }
  const bool binary =
      migration.is_rekey()
          ? std::ranges::any_of(migration.rekey().parents, &Parent::binary)
          : std::ranges::any_of(migration.retype().conversions, &Conversion::binary);
  // On MySQL the twins are BINARY(16) either way.
  if (options.binary && !binary && catalog.connection.engine() == Engine::mariadb) {
    differences.emplace_back("--binary was not given");
  }
  const bool takes_links = (step == Step::plan || step == Step::expand || step == Step::run) &&
                           !migration.past_expanding();
  if (!takes_links && migration.stage != Stage::contracted) {
    for (const std::string& spelling : options.references) {
      const ColumnName link = catalog.find_column("--references", link_spelling(spelling));
      if (!migration.has_twin(link) &&
          (migration.is_rekey() ||
           !is_finished(migration, catalog.column(link.table, link.column)))) {
        differences.push_back("--references " + spelling +
                              " was not given; `expand` can add it before " +
                              (migration.is_rekey() ? "`contract`" : "`switch`"));
      }
    }
  }
  refuse_if_any(Code::other_options,
                "the migration of " + shown(migration.chosen) + " began with other options",
                differences);
}

/// Refuses if a parent's UUID column has gone.
void require_ids(const LiveSchema& catalog, const Migration& migration) {
  const std::string record = shown(state_table(migration.chosen[0]));
  for (const Parent& parent : migration.rekey().parents) {
    if (parent.expanded && !catalog.schema.find(parent.table, parent.id)) {
      refuse(Code::bad_state, fmt::format("{0} describes {1}, which is not there: undo its "
                                          "renaming or, if the table was made anew, drop {0}",
                                          record, shown(parent.table, parent.id)));
    }
  }
}

/// Adds --unrelated to the migration, and returns whether any column was new.
bool dismiss_unrelated(const LiveSchema& catalog, Migration& migration) {
  const std::size_t before = migration.unrelated.size();
  for (const std::string& spelling : catalog.options.unrelated) {
    add_once(migration.unrelated, catalog.find_column("--unrelated", spelling));
  }
  return migration.unrelated.size() > before;
}

}  // namespace

Plan reconcile(Planner& planner, Step step, Migration& migration, const Options& options) {
  if (step != Step::status && step != Step::rollback && !migration.past_return()) {
    planner.require_safe_settings();
  }
  if (options.publish &&
      !(migration.is_rekey() && (options.keep_names || migration.keeps_names()))) {
    refuse(Code::bad_option, "--publish is for --kind v7 and v4 with --keep-names");
  }
  if (migration.stage == Stage::absent) {
    if (!options.unrelated.empty()) {
      dismiss_unrelated(planner.whole_schema(), migration);
    }
    return {};
  }
  const std::unique_ptr<Mover> mover = planner.mover(migration, Step::status);
  StepDraft& draft = mover->draft();
  // MySQL may have renamed the columns that the options name.
  if (migration.mysql.irreversible) {
    mover->follow_schema();
    return std::move(draft.plan);
  }
  // Only these options can name a table that is far from the migration's.
  const LiveSchema& named =
      options.references.empty() && options.unrelated.empty() ? draft.live : planner.whole_schema();
  require_same_options(named, migration, step);
  if (options.publish && step != Step::status) {
    migration.postgresql.publishes_all = options.publish == Publish::all;
    draft.save("record what is published");
  }
  if (migration.stage == Stage::contracted) {
    return std::move(draft.plan);
  }
  mover->forget_dropped_parents();
  if (migration.is_rekey() && migration.stage != Stage::rolling_back) {
    require_ids(draft.live, migration);
  }
  if (step == Step::status) {
    return {};
  }
  mover->follow_schema();
  if (dismiss_unrelated(named, migration)) {
    draft.save("record the unrelated columns");
  }
  // A backfill that was killed leaves its guards, and no other step may copy them.
  if (step != Step::backfill) {
    mover->restore_triggers();
  }
  return std::move(draft.plan);
}

}  // namespace idmill::db::migrate
