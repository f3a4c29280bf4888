#include "db/migrate/mysql/copy/shadows.hpp"

#include <algorithm>

#include "db/migrate/model/names.hpp"
#include "db/migrate/mysql/copy/foreign_keys.hpp"
#include "db/migrate/mysql/definition.hpp"
#include "db/migrate/mysql/sql.hpp"

namespace idmill::db::migrate::mysql::copying {
namespace {

std::string name_in_shadow(const schema::Check& check) {
  if (is_named_after_table(check)) {
    return shadow_of(check.table->table_name()).name + check.name.substr(check.table->name.size());
  }
  return check.name.starts_with(check_prefix) ? check.name.substr(check_prefix.size())
                                              : std::string(check_prefix) + check.name;
}

/// A name in the old table's definition, as it was before the swap.
std::string name_before_swap(const std::string& name, const TableName& table,
                             const TableNames& copied) {
  for (const TableName& other : copied) {
    if (name == shadow_of(other).name) {
      return other.name;
    }
  }
  const std::string stem = shadow_of(table).name;
  return name.starts_with(stem + "_") ? table.name + name.substr(stem.size()) : name;
}

Strings shape_clauses(const Table& table, const Shape& shape) {
  Strings clauses;
  for (const auto& [name, type] : shape.types) {
    const Column& column = *table.find(name);
    clauses.push_back(
        join({"MODIFY", column.sql, type + definition_of(column).substr(column.type.size())}, " "));
  }
  append(clauses, shape.clauses);
  return clauses;
}

}  // namespace

bool is_named_after_table(const schema::Check& check) {
  constexpr std::size_t longest_ending = 16;
  const std::string stem = check.table->name + "_chk_";
  return check.name.starts_with(stem) && check.name.size() > stem.size() &&
         check.name.size() <= stem.size() + longest_ending;
}

bool has_prefixed_checks(const Table& table) {
  return std::ranges::any_of(table.checks, [](const schema::Check& check) {
    return check.name.starts_with(check_prefix);
  });
}

std::string fingerprint(const Table& table, const Shape& shape, const TableNames& copied) {
  const sql::Tokens tokens = mysql_tokens(table.definition);
  const std::size_t counter = tokens.find("AUTO_INCREMENT");
  Strings lines{""};
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    const sql::Token& token = tokens[i];
    if (token.depth == 0 ? token.is_one_of({"(", ")"}) : token.depth == 1 && token == ",") {
      lines.emplace_back();
    } else if (token.kind == sql::Token::Kind::quoted_name) {
      lines.back() += quote(name_before_swap(token.name(), shape.table, copied));
    } else if (i < counter || i > counter + 2) {
      lines.back().append(token.text).append(" ");
    }
  }
  // Constraints are listed by name, and the swap changes some names.
  const auto is_constraint = [](const std::string& line) {
    return line.starts_with("CONSTRAINT ");
  };
  std::sort(std::ranges::find_if(lines, is_constraint), lines.end());
  append(lines,
         each(shape.types, [](const auto& type) { return quote(type.first) + type.second; }));
  append(lines, shape.clauses);
  return digest(join(lines, "\n"));
}

Strings unmatched_shadows(const Draft& draft, const Site& site, const Shapes& shapes) {
  if (!site.exists && draft.has({site.notes})) {
    return {};  // Only `plan` comes here before the shadows are made.
  }
  const TableNames copied = tables_of(shapes);
  const TableNames noted = site.tables();
  if ((site.progress() != "made" && site.progress() != "filled") || site.swapped != false ||
      !draft.has({site.faults}) || !std::ranges::is_permutation(copied, noted)) {
    return {"the copies of " + shown(copied) + " are not all there"};
  }
  Strings faults;
  Bindings prints = site.notes_on("table");
  for (const Shape& shape : shapes) {
    if (!draft.has({shadow_of(shape.table)})) {
      faults.push_back("the copy of " + shown(shape.table) + " has been dropped");
    } else if (fingerprint(draft.catalog.table(shape.table), shape, copied) !=
               prints[shape.table.name]) {
      faults.push_back(shown(shape.table) + " has been altered since its copy was made");
    }
  }
  return faults;
}

void add_shadow(Draft& draft, const Shape& shape) {
  const Table& table = draft.catalog.table(shape.table);
  const TableName shadow = shadow_of(shape.table);
  Strings dropped_checks;
  Strings named_checks;
  // On MySQL, LIKE numbers the checks anew.
  for (std::size_t i = 0; !draft.session.is_mariadb() && i < table.checks.size(); ++i) {
    const schema::Check& check = table.checks[i];
    dropped_checks.push_back("DROP CHECK " + quote(shadow.name + "_chk_" + std::to_string(i + 1)));
    named_checks.push_back("ADD CONSTRAINT " + quote(name_in_shadow(check)) + " " +
                           check.definition);
  }
  // A strict mode would refuse a default that the table has, such as a zero date.
  Strings statements{fill("SET SESSION {copy_mode}", {}),
                     "CREATE TABLE " + quote(shadow) + " LIKE " + table.sql};
  for (const Strings& clauses :
       {pin_indexes(table), dropped_checks, shape_clauses(table, shape), named_checks}) {
    if (!clauses.empty()) {
      statements.push_back("ALTER TABLE " + quote(shadow) + " " + join(clauses, ", "));
    }
  }
  draft.objects.insert({shadow});
  add_statements(draft, "make " + shown(shadow) + ", in the new shape of " + shown(shape.table),
                 statements);
}

void copy_counter(Draft& draft, const Site& site, const Shape& shape) {
  const auto is_numbered = [&](const Column& column) {
    return column.identity != schema::Identity::none && !contains(shape.dropped, column.name);
  };
  if (std::ranges::none_of(draft.catalog.table(shape.table).columns, is_numbered)) {
    return;
  }
  const TableName shadow = shadow_of(shape.table);
  const Bindings bindings = catalog_bindings(shape.table, "") +
                            Bindings{{"alter", literal("ALTER TABLE " + quote(shadow))}};
  site.locked(draft, "copy the counter of " + shown(shape.table), {shape.table, shadow},
              {fill("SET SESSION {copy_mode}", {}), statement("write_counter", bindings),
               "PREPARE idmill_counter FROM @idmill_counter", "EXECUTE idmill_counter"});
}

}  // namespace idmill::db::migrate::mysql::copying
