#include "db/migrate/mysql/copy/site.hpp"

#include <set>
#include <utility>

#include "db/migrate/model/names.hpp"
#include "db/migrate/mysql/sql.hpp"

namespace idmill::db::migrate::mysql::copying {
namespace {

/// RENAME TABLE puts the new name into those of generated constraints, which must still fit.
std::string short_stem(const TableName& table) {
  constexpr std::size_t longest_stem = 28;
  return table.name.size() <= longest_stem ? table.name : digest(table.name);
}

/// MariaDB alters a locked table only if the sequences in its defaults are locked too.
std::set<TableName> sequences_of(const Catalog& catalog, const std::set<TableName>& tables) {
  std::set<TableName> sequences;
  for (const auto& [name, table] : catalog.schema.tables) {
    if (!catalog.session.is_mariadb() ||
        (!tables.contains(name) && !tables.contains(shadow_of(name)))) {
      continue;
    }
    const sql::Tokens tokens = mysql_tokens(table.definition);
    for (std::size_t i = 0; i < tokens.size(); ++i) {
      if (tokens[i].is_one_of({"nextval", "lastval", "setval"}) && tokens[i + 1] == "(") {
        sequences.insert(tokens[i + 3] == "."
                             ? TableName{tokens[i + 2].name(), tokens[i + 4].name()}
                             : TableName{name.schema, tokens[i + 2].name()});
      }
    }
  }
  return sequences;
}

}  // namespace

TableName shadow_of(const TableName& table) {
  return {table.schema, std::string(copy_prefix) + "of_" + short_stem(table)};
}

TableName stopover_of(const TableName& table) {
  return {table.schema, std::string(copy_prefix) + "to_" + short_stem(table)};
}

std::string part_name(const std::string& role, const std::string& name) {
  return fit(std::string(copy_prefix) + role + "_" + name);
}

TableNames tables_of(const Shapes& shapes) {
  TableNames tables;
  for (const Shape& shape : shapes) {
    tables.push_back(shape.table);
  }
  return tables;
}

Site::Site(const Draft& draft) {
  const TableName& first = draft.migration.chosen.at(0);
  const std::string id = digest(first.name);
  notes = {first.schema, part_name("notes", id)};
  faults = {first.schema, part_name("faults", id)};
  seal = {first.schema, part_name("seal", id)};
  view = {first.schema, "!idmill_side_" + id};
  next_view = {first.schema, "!idmill_next_" + id};
  exists = draft.catalog.copies.find(notes) != nullptr;
  if (!exists) {
    return;
  }
  for (const Row& row : draft.session.scan("SELECT subject, name, value FROM " + quote(notes))) {
    notes_[row[0].text()][row[1].text()] = row[2].text();
  }
  if (draft.session.scan(presence({view}, true)).at(0).at(0).boolean()) {
    swapped = draft.session.scan("SELECT side FROM " + quote(view)).at(0).at(0).boolean();
  }
}

Bindings Site::notes_on(const std::string& subject) const {
  const auto found = notes_.find(subject);
  return found == notes_.end() ? Bindings() : found->second;
}

std::string Site::note(const std::string& subject, const std::string& name,
                       const std::string& value) const {
  return "REPLACE INTO " + quote(notes) + " VALUES (" +
         join({literal(subject), literal(name), literal(value)}, ", ") + ")";
}

void Site::reach(Draft& draft, const std::string& progress) const {
  add_statements(draft, "record that the copies are " + progress, {note("progress", "", progress)});
}

bool Site::has_faults(Session& session) const {
  return !session.scan("SELECT 1 FROM " + quote(faults) + " LIMIT 1").empty();
}

TableNames Site::tables() const {
  TableNames names;
  for (const auto& entry : notes_on("table")) {
    names.push_back({notes.schema, entry.first});
  }
  return names;
}

void Site::locked(Draft& draft, const std::string& purpose, const TableNames& tables,
                  Strings statements) const {
  std::set<TableName> distinct(tables.begin(), tables.end());
  distinct.merge(sequences_of(draft.catalog, distinct));
  Strings locks = each(distinct, [](const TableName& table) { return quote(table) + " WRITE"; });
  if (!exists || swapped.has_value()) {
    locks.insert(locks.begin(), quote(view) + " WRITE");
  }
  statements.insert(statements.begin(), "LOCK TABLES " + join(locks, ", "));
  statements.emplace_back("UNLOCK TABLES");
  draft.add(purpose, Change{.locks = {TableNames(distinct.begin(), distinct.end())},
                            .statements = std::move(statements),
                            .transactional = false});
}

Action& later(Draft& draft, const std::string& purpose, const std::function<void(Draft&)>& plan) {
  const auto actions = [session = &draft.session, chosen = draft.migration.chosen, plan] {
    return on_fresh_catalog(*session, chosen, [&](Draft& fresh) {
      plan(fresh);
      return std::move(fresh.plan.actions);
    });
  };
  return draft.add(purpose, Later{.plan = actions});
}

void add_statements(Draft& draft, const std::string& purpose, const Strings& statements) {
  draft.add(purpose, Change{.statements = statements, .transactional = false});
}

}  // namespace idmill::db::migrate::mysql::copying
