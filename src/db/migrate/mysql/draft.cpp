#include "db/migrate/mysql/draft.hpp"

#include <algorithm>
#include <span>
#include <stdexcept>
#include <utility>

#include "db/migrate/model/names.hpp"
#include "db/migrate/model/refusal.hpp"
#include "db/migrate/model/stored.hpp"
#include "db/migrate/mysql/rekey/bindings.hpp"
#include "db/migrate/mysql/rekey/rebuilds.hpp"
#include "db/migrate/mysql/sql.hpp"

namespace idmill::db::migrate::mysql {
namespace {

std::string alter_statement(const TableName& table, const Strings& clauses, Effort effort) {
  return "ALTER TABLE " + quote(table) + " " + join(clauses, ", ") +
         (effort == Effort::instant ? ", ALGORITHM=INSTANT" : ", ALGORITHM=INPLACE, LOCK=NONE");
}

}  // namespace

std::string alter(const TableName& table, const Strings& clauses, Effort effort) {
  for (const std::string& clause : clauses) {
    if (clause.starts_with("CHANGE ") || clause.starts_with("RENAME COLUMN ")) {
      throw std::logic_error("only Draft::rename_columns may rename a column: " + clause);
    }
  }
  return alter_statement(table, clauses, effort);
}

Draft::Draft(const Catalog& read, Migration& moving, Objects& planned)
    : StepDraft(read, moving), catalog(read), session(read.session), objects(planned) {}

Strings Draft::own(const TableName& table, Sort sort) const {
  Strings names;
  for (auto object = objects.lower_bound({table, sort, ""});
       object != objects.end() && object->table == table && object->sort == sort; ++object) {
    if (is_own(object->name)) {
      names.push_back(object->name);
    }
  }
  return names;
}

Action& Draft::change(const std::string& purpose, const TableName& table, const Strings& statements,
                      const std::vector<Object>& made, const std::vector<Object>& removed,
                      Effort effort, const std::string& done) {
  for (const Object& object : removed) {
    objects.erase(object);
  }
  objects.insert(made.begin(), made.end());
  const Change work{
      .locks = {{table}}, .statements = statements, .transactional = false, .effort = effort};
  return add(effort == Effort::rebuild ? "rebuild " + shown(table) + " to " + purpose : purpose,
             work,
             done.empty() ? presence(made.empty() ? removed.at(0) : made[0], !made.empty()) : done);
}

void Draft::rename_columns(const std::string& purpose, const TableName& table,
                           const std::map<std::string, std::string>& new_names) {
  Strings clauses;
  std::vector<Object> made;
  std::vector<Object> removed;
  for (const auto& [name, new_name] : new_names) {
    if (has({table, Sort::column, new_name})) {
      refuse(Code::schema_changed, "cannot rename " + shown(table, name) + " while there is a " +
                                       shown(table, new_name) + ": rename or drop that column");
    }
    clauses.push_back("RENAME COLUMN " + quote(name) + " TO " + quote(new_name));
    made.push_back({table, Sort::column, new_name});
    removed.push_back({table, Sort::column, name});
  }
  if (!clauses.empty()) {
    change(purpose, table, {alter_statement(table, clauses, Effort::catalog)}, made, removed);
  }
}

void Draft::create_record() {
  const Object record{state_table(migration.chosen[0])};
  if (has(record)) {
    save("record the migration");
    return;
  }
  const Bindings bindings{{"state", quote(record.table)},
                          {"format", std::to_string(state_format)},
                          {"document", literal(encode(migration))}};
  objects.insert(record);
  add("make " + shown(record.table) + ", for the state",
      Change{.statements = {statement("create_state", bindings)}, .transactional = false},
      presence(record, true));
}

Strings Draft::take_statements(std::size_t first) {
  Strings statements;
  for (const Action& action : std::span(plan.actions).subspan(first)) {
    append(statements, std::get<Change>(action.work).statements);
  }
  plan.actions.resize(first);
  return statements;
}

void Draft::drop_columns(const TableName& table, const Strings& columns, const Strings& indexes) {
  const Table& present = catalog.table(table);
  Strings clauses;
  std::vector<Object> removed;
  for (const std::string& index : indexes) {
    clauses.push_back("DROP KEY " + quote(index));
    removed.push_back({table, Sort::index, index});
  }
  // An AUTO_INCREMENT column must have an index. Only MariaDB ends its numbering online.
  Effort effort = catalog.drops_instantly(present) ? Effort::instant : Effort::rebuild;
  for (const Column& column : present.columns) {
    const std::string name =
        contains(columns, column.name) ? column.name : retired_name(column.name);
    if (column.identity == schema::Identity::none || !contains(columns, name)) {
      continue;
    }
    if (session.is_mariadb()) {
      clauses.push_back("MODIFY " + quote(name) + " " + column.type +
                        " NOT NULL DEFAULT 0 INVISIBLE");
    } else {
      effort = Effort::rebuild;
    }
  }
  // MariaDB combines nothing with a drop that moves a virtual column.
  if (!removed.empty() && (effort == Effort::instant || session.is_mariadb())) {
    change("drop " + join(indexes, ", ") + " from " + shown(table), table,
           {alter(table, std::exchange(clauses, {}), Effort::catalog)}, {},
           std::exchange(removed, {}));
  }
  for (const std::string& column : columns) {
    clauses.push_back("DROP COLUMN " + quote(column));
    removed.insert(removed.begin(), {table, Sort::column, column});
  }
  const std::string purpose =
      "drop " + join(each(columns, [&](const auto& name) { return shown(table, name); }), ", ");
  if (!columns.empty() && effort == Effort::instant) {
    change(purpose, table, {alter(table, clauses, effort)}, {}, removed, effort);
  } else if (!columns.empty()) {
    rebuild(*this, purpose, {.table = table, .dropped = columns, .clauses = clauses}, {}, removed);
  }
}

}  // namespace idmill::db::migrate::mysql
