#include "db/migrate/mysql/rekey/programs.hpp"

#include <algorithm>
#include <utility>
#include <vector>

#include "db/migrate/mysql/sql.hpp"
#include "db/migrate/survey/program_uses.hpp"

namespace idmill::db::migrate::mysql {
namespace {

struct StoredView {
  TableName name;
  Program query;
};

/// The server prints each table of a view with its database.
bool reads_relation(const StoredView& view, const TableName& relation) {
  return view.query.text.find(quote(relation)) != std::string::npos;
}

/// Those that read the migration's tables, directly or not, and those of its database whose text is
/// withheld.
std::vector<StoredView> views_over(const Catalog& catalog, const Migration& migration) {
  std::vector<StoredView> others;
  std::vector<StoredView> found;
  for (const Row& row : catalog.session.read("views")) {
    const TableName name{row[0].text(), row[1].text()};
    const bool withheld = row[2].text().empty() && name.schema == catalog.session.database();
    (withheld ? found : others)
        .push_back({name, {"the view " + shown(name), name.name, row[2].text(), {}, true}});
  }
  TableNames relations = migration.tables();
  for (std::size_t i = 0; i < relations.size(); ++i) {
    const auto readers = std::ranges::partition(
        others, [&](const StoredView& view) { return !reads_relation(view, relations[i]); });
    for (const StoredView& view : readers) {
      found.push_back(view);
      relations.push_back(view.name);
    }
    others.erase(readers.begin(), readers.end());
  }
  return found;
}

/// A view may read one that comes later in the list, so this goes on until nothing is new.
void follow_keys_through(const Catalog& catalog, const std::vector<StoredView>& views,
                         ProgramUses& uses) {
  std::vector<Strings> columns;
  columns.reserve(views.size());
  for (const StoredView& view : views) {
    columns.push_back(each(catalog.session.read("view_columns", catalog_bindings(view.name, "")),
                           [](const Row& row) { return row[0].text(); }));
  }
  for (bool grew = true; std::exchange(grew, false);) {
    for (std::size_t i = 0; i < views.size(); ++i) {
      grew = uses.add_view(views[i].name, columns[i], views[i].query) || grew;
    }
  }
}

std::vector<Program> users_triggers(const Catalog& catalog) {
  constexpr std::string_view before_body = "FOR EACH ROW";
  std::vector<Program> programs;
  for (const auto& [name, table] : catalog.schema.tables) {
    for (const schema::Trigger& trigger : table.triggers) {
      if (!is_own(trigger.name)) {
        const sql::Tokens whole = mysql_tokens(trigger.definition);
        const std::string_view body =
            whole.from(whole.find(before_body)).substr(before_body.size());
        programs.push_back(
            {"the trigger " + shown(trigger.name), trigger.name, std::string(body), {name}});
      }
    }
  }
  return programs;
}

std::vector<Program> with_queries(std::vector<Program> programs,
                                  const std::vector<StoredView>& views) {
  for (const StoredView& view : views) {
    programs.push_back(view.query);
  }
  return programs;
}

}  // namespace

std::vector<Program> stored_programs(const Catalog& catalog) {
  Session& session = catalog.session;
  Bindings parameters;
  for (const Row& row : session.read("parameters")) {
    parameters[row[0].text()] += row[1].text();
  }
  std::vector<Program> programs = users_triggers(catalog);
  for (const std::string_view list : {"programs", "events", "triggers_elsewhere"}) {
    for (const Row& row : session.read(list)) {
      const TableName name{row[0].text(), row[1].text()};
      const std::string& body = row[2].text();
      if (name.schema == session.database() || mysql_tokens(body).has_name(session.database())) {
        programs.push_back({"the " + row[3].text() + " " + shown(name), name.name,
                            body.empty() ? "" : parameters[name.name] + body});
      }
    }
  }
  return programs;
}

ProgramFindings check_programs(const Catalog& catalog, const Migration& migration) {
  ProgramUses uses(catalog, migration, sql::Dialect::mysql);
  const std::vector<StoredView> views = views_over(catalog, migration);
  if (migration.keeps_names()) {
    follow_keys_through(catalog, views, uses);
  }
  ProgramFindings found;
  for (const Program& program : with_queries(stored_programs(catalog), views)) {
    if (program.text.empty() && !uses.is_checked(program)) {
      found.obstacles.push_back(
          program.title + " cannot be read by this user, so it may name a key: use a login that " +
          "can show it or, if it will work as it is, give --checked " + shown(program.name));
    } else if (const std::string obstacle = uses.obstacle_in(program); !obstacle.empty()) {
      found.obstacles.push_back(obstacle);
    }
  }
  for (const TableName& table : migration.tables()) {
    for (const StoredView& view : views) {
      if (reads_relation(view, table)) {
        found.views.push_back(shown(view.name) + " reads " + shown(table));
      }
    }
  }
  return found;
}

Strings programs_naming_twins(const Catalog& catalog, Migration migration) {
  std::erase_if(migration.rekey().parents,
                [&](const Parent& parent) { return catalog.schema.find(parent.table) == nullptr; });
  for (Parent& parent : migration.rekey().parents) {
    for (Link& link : parent.links) {
      link.keeps_integer = false;  // Its twin goes all the same.
    }
  }
  const ProgramUses uses(catalog, migration, sql::Dialect::mysql);
  Strings obstacles;
  for (const Program& program :
       with_queries(stored_programs(catalog), views_over(catalog, migration))) {
    for (const ProgramUse& use : uses.in(program)) {
      const TableName& table = use.column.table;
      const std::string twin = migration.twins_in(table).at(use.column.column);
      if (use.names_twin && contains(migration.added_to(table), twin) &&
          !uses.is_checked(program)) {
        add_once(obstacles, program.title + " names " + shown(table, twin) + ": make it name " +
                                shown(use.column.column) +
                                ", or drop it. If it will work as it is, give --checked " +
                                shown(program.name));
      }
    }
  }
  return obstacles;
}

}  // namespace idmill::db::migrate::mysql
