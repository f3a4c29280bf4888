#include "db/migrate/mysql/rekey/dependents.hpp"

#include <algorithm>

#include "db/migrate/mysql/definition.hpp"
#include "db/migrate/mysql/rekey/bindings.hpp"
#include "db/migrate/mysql/rekey/limits.hpp"
#include "db/migrate/mysql/rekey/programs.hpp"
#include "db/migrate/mysql/rekey/rebuilds.hpp"
#include "db/migrate/mysql/sql.hpp"

namespace idmill::db::migrate::mysql {
namespace {

/// Whether all that a check's text says is that an integer is not negative.
bool is_sign_test(std::string_view check) {
  std::string words;
  for (const sql::Token& token : mysql_tokens(check)) {
    if (!token.is_one_of({"CHECK", "(", ")"})) {
      words.append(token.kind == sql::Token::Kind::quoted_name ? "column" : token.text);
    }
  }
  return words == "column>0" || words == "column>=0" || words == "column>=1";
}

class DependentFinder {
 public:
  DependentFinder(const Catalog& catalog, const Migration& migration, Step step)
      : catalog_(catalog), migration_(migration), contracts_(step == Step::contract) {
    for (const TableName& name : migration.tables()) {
      if (const Table* table = catalog.schema.find(name)) {
        if (contracts_) {
          look_at_foreign_keys(*table, catalog.outside_keys());
        }
        look_at_checks(*table);
        look_at_expressions(*table);
      }
    }
  }

  Dependents found;

 private:
  /// The columns that go, or get another type under their name.
  Strings changing_in(const TableName& table) const {
    if (!contracts_) {
      return migration_.added_to(table);
    }
    Strings columns;
    for (const auto& [integer, twin] : migration_.twins_in(table)) {
      const bool replaced = migration_.replaced_in(table).contains(integer);
      // An integer that stays is NULL in new rows of the followed types.
      columns.push_back(integer);
      if (replaced && migration_.keeps_names()) {
        columns.push_back(twin);
      }
    }
    return columns;
  }

  /// A UUID keeps an integer's equality, but not its order or arithmetic.
  void forbid(const Table& table, const std::string& title, const std::string& text) {
    const Strings names = schema::quoted_names(text);
    for (const std::string& column : names.empty() ? names : changing_in(table.table_name())) {
      if (contains(names, column)) {
        found.obstacles.push_back(title + " uses " + shown(table.table_name(), column) +
                                  ": drop it");
      }
    }
  }

  /// A foreign key is made again on the twins only if both of its ends have them.
  void look_at_foreign_keys(const Table& table, const Rows& outside_keys) {
    const auto goes = [&](const Column* column) {
      return column != nullptr && is_replaced_integer(migration_, *column);
    };
    for (const schema::ForeignKey* key : table.foreign_keys) {
      for (std::size_t i = 0; i < key->columns.size(); ++i) {
        if (goes(key->columns[i]) && !goes(key->parent_columns[i])) {
          found.obstacles.push_back("the foreign key " + shown(key->name) + " ties " +
                                    shown(table.table_name(), key->columns[i]->name) +
                                    " to an integer of " + shown(key->parent) +
                                    " that stays: follow that with --references, or drop the key");
        }
      }
    }
    for (const Row& row : outside_keys) {
      if (row[0].text() == table.name &&
          goes(table.find(catalog_.column_named(table, quote(row[3].text()))))) {
        found.obstacles.push_back(shown(TableName{row[1].text(), row[2].text()}) + " refers to " +
                                  shown(table.table_name(), row[3].text()) +
                                  " from another database: drop that foreign key");
      }
    }
  }

  void look_at_checks(const Table& table) {
    const auto look_at = [&](const std::string& title, const std::string& text) {
      if (!is_sign_test(text)) {
        forbid(table, title, text);
      } else if (contains(
                     each(migration_.replaced_in(table.table_name()), &Twins::value_type::first),
                     schema::quoted_names(text).at(0))) {
        found.warnings.push_back(title + " only forbids negatives, and goes with its integer");
      }
    };
    for (const schema::Check& check : table.checks) {
      look_at("the check " + shown(check.name), check.definition);
    }
    for (const Column& column : table.columns) {
      const std::string title = "the check of " + shown(table.table_name(), column.name);
      const Strings named = schema::quoted_names(column.check);
      // A column's own check goes only with that column, whatever it is about.
      const bool goes = is_replaced_integer(migration_, column);
      if (goes && contracts_ && !column.check.empty() && !contains(named, column.name)) {
        found.obstacles.push_back(title + " is about other columns: make it the table's");
      } else if (goes) {
        look_at(title, column.check);
      }
    }
  }

  void look_at_expressions(const Table& table) {
    const Twins twins = migration_.twins_in(table.table_name());
    for (const Column& column : table.columns) {
      const bool keeps_its_check = twins.contains(column.name) && is_sign_test(column.check);
      if (!is_replaced_integer(migration_, column) && !keeps_its_check) {
        forbid(table, "the column " + shown(column.name), definition_of(column));
      }
    }
    for (const Index& index : table.indexes) {
      if (contains(index.columns, nullptr) && !is_own(index.name)) {
        // Its plain columns are copied, so they do not count.
        Twins blanks;
        for (const auto& [integer, twin] : twins) {
          blanks[integer] = "idmill_twin";
        }
        forbid(table, "the index " + shown(index.name), shape_of(index, blanks));
      }
    }
  }

  const Catalog& catalog_;
  const Migration& migration_;
  bool contracts_;
};

}  // namespace

Dependents find_dependents(const Catalog& catalog, const Migration& migration) {
  Dependents found = DependentFinder(catalog, migration, Step::contract).found;
  const ProgramFindings programs = check_programs(catalog, migration);
  append(found.obstacles, programs.obstacles);
  found.views = programs.views;
  // A table may have changed since `expand`, and a failed ALTER would come after the last way back.
  for (const TableName& table : migration.tables()) {
    append(found.obstacles, limits_of(catalog, migration, table));
  }
  for (const std::string& obstacle : obstacles_to_rebuilds(catalog, migration)) {
    add_once(found.obstacles, obstacle);
  }
  append(found.obstacles, obstacles_to_late_copies(catalog, migration));
  return found;
}

Strings users_of_added_columns(const Catalog& catalog, const Migration& migration) {
  Strings obstacles = DependentFinder(catalog, migration, Step::rollback).found.obstacles;
  append(obstacles, programs_naming_twins(catalog, migration));
  return obstacles;
}

std::vector<const schema::Check*> integer_checks(const Migration& migration, const Table& table) {
  std::vector<const schema::Check*> checks;
  for (const schema::Check& check : table.checks) {
    if (check.uses.size() == 1 && is_replaced_integer(migration, *check.uses[0])) {
      checks.push_back(&check);
    }
  }
  return checks;
}

}  // namespace idmill::db::migrate::mysql
