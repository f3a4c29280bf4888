#include "db/migrate/mysql/dependents.hpp"

#include <algorithm>
#include <map>

#include "db/migrate/mysql/definition.hpp"
#include "db/migrate/mysql/sql.hpp"
#include "db/migrate/mysql/words.hpp"

namespace idmill::db::migrate::mysql {
namespace {

class DependentFinder {
 public:
  DependentFinder(const Catalog& catalog, const State& state) : catalog_(catalog), state_(state) {
    const Rows views = catalog.session.read("views");
    const Rows programs = catalog.session.read("programs");
    const Rows grants = catalog.session.read("column_grants");
    for (const TableName& name : state.tables()) {
      const Table& table = catalog.table(name);
      look_at_expressions(table);
      look_at_triggers(table);
      for (const Row& view : views) {
        look_at_view(table, {view[0].text(), view[1].text()}, view[2].text());
      }
      for (const Row& program : programs) {
        look_at_program(table, program[0].text() + " " + shown(program[1].text()),
                        program[2].text());
      }
      for (const Row& grant : grants) {
        if (grant[0].text() == name.name && state.twins_in(name).contains(grant[1].text()) &&
            !state.keep_names) {
          found.warnings.push_back("a grant on " + shown(name, grant[1].text()) +
                                   " does not cover its twin");
        }
      }
    }
    for (const auto& [start, columns] : uses_) {
      found.warnings.push_back(start + join(columns, ", "));
    }
  }

  Dependents found;

 private:
  /// `names` says whether the object names a column of the table.
  template <class Test>
  void judge(const Table& table, const std::string& title, const Test& names) {
    for (const auto& [integer, twin] : state_.replaced_in(table.table_name())) {
      const std::string& lost = state_.keep_names ? twin : integer;
      if (names(lost)) {
        found.obstacles.push_back(title + " names " + shown(table.table_name(), lost) +
                                  ": make it name " + shown(state_.keep_names ? integer : twin) +
                                  ", or drop it");
      } else if (state_.keep_names && names(integer)) {
        add_once(uses_[title + " will get UUIDs from "], shown(table.table_name(), integer));
      }
    }
  }

  void look_at_triggers(const Table& table) {
    for (const auto& [name, other] : catalog_.schema.tables) {
      for (const schema::Trigger& trigger : other.triggers) {
        if (is_own(trigger.name)) {
          continue;
        }
        const std::string title = "the trigger " + shown(trigger.name);
        const std::string body =
            trigger.definition.substr(trigger.definition.find(" FOR EACH ROW "));
        if (&other == &table) {
          judge(table, title, [&](const std::string& column) { return names_field(body, column); });
        } else {
          look_at_program(table, title, body);
        }
      }
    }
  }

  static bool names_field(std::string body, const std::string& column) {
    std::erase_if(body, [](char c) { return c == '`' || c == '"'; });
    return mentions(body, "NEW." + column) || mentions(body, "OLD." + column);
  }

  /// The server qualifies each column in a view's text with its table, or that table's alias.
  void look_at_view(const Table& table, const TableName& view, const std::string& text) {
    if (text.empty() && view.schema == table.schema) {
      add_once(found.warnings,
               "the view " + shown(view) + " was not checked: that needs SHOW VIEW");
    }
    Strings qualifiers;
    for (std::size_t at = text.find(table.sql); at != std::string::npos;
         at = text.find(table.sql, at + 1)) {
      const std::size_t end = at + table.sql.size();
      const bool aliased = text.compare(end, 2, " `") == 0;
      add_once(qualifiers,
               aliased ? text.substr(end + 1, text.find('`', end + 2) - end) : quote(table.name));
    }
    if (!qualifiers.empty()) {
      found.views.push_back(shown(view) + " reads " + shown(table.table_name()));
    }
    judge(table, "the view " + shown(view), [&](const std::string& column) {
      return std::ranges::any_of(qualifiers, [&](const std::string& qualifier) {
        return mentions(text, qualifier + "." + quote(column));
      });
    });
  }

  void look_at_program(const Table& table, const std::string& title, const std::string& text) {
    for (const auto& [integer, twin] : state_.replaced_in(table.table_name())) {
      if (mentions(text, table.name) && mentions(text, integer)) {
        add_once(uses_[title + " may use "], shown(table.table_name(), integer));
      }
    }
  }

  /// A UUID keeps an integer's equality, but not its order or arithmetic.
  void look_at_expressions(const Table& table) {
    const std::vector<const schema::Check*> going = integer_checks(state_, table);
    const auto forbid = [&](const std::string& title, const std::string& text) {
      for (const auto& [integer, twin] : state_.replaced_in(table.table_name())) {
        if (mentions(text, quote(integer))) {
          found.obstacles.push_back(title + " uses " + shown(table.table_name(), integer) +
                                    ": drop it, and make it again afterwards");
        }
      }
    };
    for (const schema::Check& check : table.checks) {
      if (contains(going, &check)) {
        found.warnings.push_back("the check " + shown(check.name) + " goes with its integer");
      } else {
        forbid("the check " + shown(check.name), check.definition);
      }
    }
    for (const Column& column : table.columns) {
      if (!is_replaced_integer(state_, column)) {
        forbid("the column " + shown(column.name), definition_of(column));
      }
    }
    for (const Index& index : table.indexes) {
      if (contains(index.columns, nullptr)) {
        forbid("the index " + shown(index.name),
               shape_of(index, state_.replaced_in(table.table_name())));
      }
    }
  }

  const Catalog& catalog_;
  const State& state_;
  /// From the start of a warning to its columns.
  std::map<std::string, Strings> uses_;
};

}  // namespace

Dependents find_dependents(const Catalog& catalog, const State& state) {
  return DependentFinder(catalog, state).found;
}

std::vector<const schema::Check*> integer_checks(const State& state, const Table& table) {
  std::vector<const schema::Check*> checks;
  for (const schema::Check& check : table.checks) {
    if (check.uses.size() == 1 && is_replaced_integer(state, *check.uses[0])) {
      checks.push_back(&check);
    }
  }
  return checks;
}

}  // namespace idmill::db::migrate::mysql
