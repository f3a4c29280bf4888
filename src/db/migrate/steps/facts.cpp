#include "db/migrate/steps/facts.hpp"

#include <algorithm>
#include <map>

#include "db/migrate/model/names.hpp"
#include "db/migrate/steps/steps.hpp"
#include "db/migrate/survey/edges.hpp"
#include "db/migrate/survey/loose_links.hpp"

namespace idmill::db::migrate {
namespace {

std::string describe_ids_of(const Migration& migration, const Parent& parent) {
  const std::string kept = parent.adopted ? "Existing ids are kept. " : "";
  if (migration.kind == Target::v4) {
    return kept + "Each new id is a random v4, which carries no time.";
  }
  if (parent.created_at.empty()) {
    return kept +
           "With no --created-at column, old rows carry the time of expand, in the order of their "
           "integers, and new rows the time of their insert.";
  }
  return kept + "Each v7 carries the millisecond of " + shown(parent.created_at) +
         (parent.time_zone.empty() ? "" : ", read in the zone " + parent.time_zone) +
         ". Where that is NULL, it carries the time of expand, or of a later insert. Old rows of "
         "one millisecond keep the order of their integers.";
}

/// The table's key as it is called now: the user may have renamed it after `contract`.
std::string describe_key(const LiveSchema& catalog, const TableName& name) {
  const Table* table = catalog.schema.find(name);
  const auto key = table ? table->primary_key() : std::vector<const Column*>();
  return key.size() != 1 ? "The table " + shown(name) + " or its key has gone."
                         : "The primary key of " + shown(name) + " is " + shown(key[0]->name) +
                               ", of type " + key[0]->type + ".";
}

Strings describe_links(const LiveSchema& catalog, const Migration& migration,
                       const TableName& table) {
  return each(migration.twins_in(table), [&](const auto& pair) {
    const Column* column = catalog.schema.find(table, pair.first);
    return shown(table, pair.first) + (column ? " is " + column->type + "." : " has gone.");
  });
}

}  // namespace

bool is_by_copy(const Migration& migration) {
  return !migration.is_rekey() &&
         std::ranges::any_of(migration.retype().conversions,
                             [](const Conversion& one) { return one.twin == one.column; });
}

// Tables whose ids are made alike share a sentence.
Strings describe_ids(const Migration& migration) {
  if (!migration.is_rekey()) {
    return {};
  }
  std::map<std::string, TableNames> alike;
  for (const Parent& parent : migration.rekey().parents) {
    alike[describe_ids_of(migration, parent)].push_back(parent.table);
  }
  return each(alike, [&](const auto& entry) {
    return (alike.size() > 1 ? shown(entry.second) + ": " : "") + entry.first;
  });
}

Strings describe_maps(const Migration& migration) {
  if (!migration.is_rekey()) {
    return {};
  }
  return each(migration.rekey().parents, [](const Parent& parent) {
    return shown(map_table(parent)) + " has each integer's UUID.";
  });
}

Strings describe_keys(const LiveSchema& catalog, const Migration& migration) {
  Strings list;
  for (const TableName& table : migration.chosen) {
    append(list, is_chosen_for_link(catalog, migration, table)
                     ? describe_links(catalog, migration, table)
                     : Strings{describe_key(catalog, table)});
  }
  append(list,
         migration.stage == Stage::contracted ? describe_maps(migration) : describe_ids(migration));
  return list;
}

Strings finished_without_record(const LiveSchema& catalog, const TableNames& named) {
  Strings facts;
  for (const TableName& name : named) {
    const Table* table = catalog.schema.find(name);
    const bool mapped = std::ranges::any_of(catalog.schema.tables, [&](const auto& entry) {
      const Table& map = entry.second;
      return is_map(map) && map_table({name, map.columns.front().name}) == entry.first;
    });
    if (mapped && table != nullptr && table->primary_key().size() == 1 &&
        holds_uuids(*table->primary_key()[0])) {
      append(facts,
             {"The migration of " + shown(name) + " is complete.", describe_key(catalog, name)});
    }
  }
  return facts;
}

Strings drift_of(Planner& planner, Migration migration) {
  if (migration.stage < Stage::expanded || migration.stage == Stage::rolling_back) {
    return {};
  }
  const std::unique_ptr<Mover> mover = planner.mover(migration, Step::status);
  const LiveSchema& live = mover->draft().live;
  Strings gone;
  for (const ColumnName& name :
       migration.past_return() ? std::vector<ColumnName>() : migration.replaced_columns()) {
    if (!live.schema.find(name.table, name.column)) {
      gone.push_back(shown(name.table, name.column) + " has been dropped or renamed");
    }
  }
  if (!gone.empty()) {
    return gone;
  }
  Strings drift = migration.past_return() ? Strings() : unfollowed_keys(live, migration);
  append(drift, mover->drift());
  return drift;
}

Findings findings_of(Planner& planner, const Migration& migration) {
  if (migration.past_return()) {
    return {};
  }
  Findings found = planner.findings(migration);
  const LooseLinks loose = find_loose_links(planner.whole_schema(), migration, false);
  found.likely_links = loose.likely;
  append(found.warnings, loose.possible);
  if (!loose.likely.empty() && !migration.is_rekey() && migration.past_expanding()) {
    found.warnings.push_back(
        "it is too late to follow a likely link: after `contract`, change "
        "each on its own, with --table TABLE --column COLUMN --kind " +
        std::string(name_of(migration.kind)));
  } else if (!loose.likely.empty()) {
    found.obstacles.push_back(std::string(name_of(replacing_step(migration))) +
                              " will refuse until each likely link is followed with --references, "
                              "or dismissed with --unrelated TABLE.COLUMN");
  }
  return found;
}

}  // namespace idmill::db::migrate
