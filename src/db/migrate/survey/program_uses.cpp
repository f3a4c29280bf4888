#include "db/migrate/survey/program_uses.hpp"

#include <algorithm>

#include "analysis/column_names.hpp"
#include "db/migrate/survey/program_names.hpp"
#include "db/migrate/survey/program_phrases.hpp"
#include "text/lowered.hpp"

namespace idmill::db::migrate {

ProgramUses::ProgramUses(const LiveSchema& catalog, const Migration& migration,
                         sql::Dialect dialect)
    : catalog_(catalog), migration_(migration), dialect_(dialect) {
  for (const auto& [name, table] : catalog.schema.tables) {
    tables_.emplace(detail::lowered(name.name), &table);
  }
  for (const TableName& name : migration.tables()) {
    for (const auto& [old, twin] : migration.replaced_in(name)) {
      for (const Table* table : catalog.table(name).tree()) {
        changing_[table->find(old)] = changing_[table->find(twin)] = {name, old};
      }
    }
  }
  changing_.erase(nullptr);
}

std::vector<ProgramUse> ProgramUses::in(const Program& program) const {
  const ProgramNames names({catalog_.schema, tables_, changing_}, program, dialect_);
  const ProgramPhrases phrases(names, program.is_view);
  std::vector<ProgramUse> uses;
  for (const auto& [last, mention] : names.mentions()) {
    const std::size_t first = mention.first;
    uses.push_back({changing_.at(mention.column), is_twin(*mention.column),
                    phrases.is_passed_on(first, last) ||
                        (mention.is_sure && phrases.keeps_meaning(first, last)),
                    phrases.is_selected(first, last), phrases.destination_of(first, last),
                    phrases.phrase_at(first, last), phrases.place_of(first)});
  }
  // What a program does with a statement that it builds is not known.
  for (const Column* column : names.columns_in_strings()) {
    uses.push_back(
        {changing_.at(column), is_twin(*column), false, false, {}, "a statement that it builds"});
  }
  return uses;
}

bool ProgramUses::is_twin(const Column& column) const {
  return changing_.at(&column).column != column.name &&
         !views_.contains(column.table->table_name());
}

bool ProgramUses::add_view(const TableName& name, const Strings& columns, const Program& query) {
  const std::size_t known = changing_.size();
  for (const ProgramUse& use : in(query)) {
    if (!use.is_selected || use.place >= columns.size()) {
      continue;
    }
    const auto [entry, is_new] = views_.try_emplace(name, Table{name.schema, name.name});
    Table& view = entry->second;
    if (is_new) {
      tables_.emplace(detail::lowered(name.name), &view);
    }
    if (!view.find(columns[use.place])) {
      changing_[&view.columns.emplace_back(Column{&view, columns[use.place]})] = use.column;
    }
  }
  return changing_.size() > known;
}

bool ProgramUses::is_checked(const Program& program) const {
  return std::ranges::any_of(catalog_.options.checked, [&](const std::string& spelling) {
    const Strings parts = catalog_.parts_of(spelling);
    return !parts.empty() && detail::same_name(parts.back(), program.name);
  });
}

std::string ProgramUses::fault_among(const std::vector<ProgramUse>& uses) const {
  for (const ProgramUse& use : uses) {
    const std::string twin = migration_.twins_in(use.column.table).at(use.column.column);
    if (use.names_twin == migration_.keeps_names()) {
      return "names " + shown(use.column.table, use.names_twin ? twin : use.column.column) +
             ", a name that will go: make it name " +
             shown(use.names_twin ? use.column.column : twin) + ", or drop it";
    }
    if (migration_.keeps_names() && !use.keeps_meaning) {
      return "uses " + shown(use.column.table, use.column.column) +
             " in a way that may not suit a UUID (" + use.phrase + "): change it, or drop it";
    }
  }
  return {};
}

std::string ProgramUses::obstacle_in(const Program& program) const {
  const std::string fault = is_checked(program) ? "" : fault_among(in(program));
  return fault.empty() ? "" : obstacle_from(program, fault);
}

std::string obstacle_from(const Program& program, const std::string& fault) {
  return program.title + " " + fault + ". If it will work as it is, give --checked " +
         shown(program.name);
}

}  // namespace idmill::db::migrate
