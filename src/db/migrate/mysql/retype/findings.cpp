#include "db/migrate/mysql/retype/findings.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>

#include "db/migrate/mysql/copy/shadows.hpp"
#include "db/migrate/mysql/rekey/programs.hpp"
#include "db/migrate/mysql/retype/mover.hpp"
#include "db/migrate/mysql/survey.hpp"

namespace idmill::db::migrate::mysql {
namespace {

bool is_copied_twice(const Catalog& catalog, const Table& table) {
  return !catalog.session.is_mariadb() &&
         !std::ranges::all_of(table.checks, copying::is_named_after_table);
}

Strings disk_needs(const Catalog& catalog, const Shapes& shapes) {
  // A column grows by about 4 bytes in each row, and in each index, whose pages are not full.
  constexpr double growth = 6;
  std::map<std::string, double> sizes = table_sizes(catalog.session);
  double total = 0;
  Strings sentences;
  for (const Shape& shape : shapes) {
    const Table& table = catalog.table(shape.table);
    const double rows = table.rows.value_or(0);
    const double bytes = sizes[table.name] + rows * growth *
                                                 static_cast<double>(shape.types.size()) *
                                                 static_cast<double>(table.indexes.size());
    total += bytes;
    sentences.push_back(fmt::format(
        "{}: about {}, and {:.0f} MB{}", shown(shape.table),
        count_of(static_cast<std::int64_t>(rows), "row"), std::max(bytes / 1e6, 1.0),
        is_copied_twice(catalog, table)
            ? ". switch copies it once more, as MySQL cannot give its checks their names otherwise"
            : ""));
  }
  sentences.insert(sentences.begin(),
                   fmt::format("The copies need about {:.0f} MB of free disk until switch, on each "
                               "replica too. A binary log grows by about as much.",
                               std::max(total / 1e6, 1.0)));
  return sentences;
}

/// The server checks no program when a column changes, so each that could cut a key short is named.
Strings narrow_programs(const Catalog& catalog, const Migration& migration) {
  constexpr auto narrow =
      std::to_array<std::string_view>({"tinyint", "smallint", "mediumint", "int", "integer"});
  Strings titles;
  for (const Program& program : stored_programs(catalog)) {
    const sql::Tokens tokens = mysql_tokens(program.text);
    const auto is_named = [&](const Conversion& one) {
      return tokens.has_name(one.column) &&
             (tokens.has_name(one.table.name) || contains(program.row_tables, one.table));
    };
    if (program.text.empty()) {
      titles.push_back(program.title +
                       " cannot be read by this user, and may hold a key in an INT");
    } else if (std::ranges::any_of(migration.retype().conversions, is_named) &&
               std::ranges::any_of(narrow, [&](auto type) { return tokens.has_name(type); })) {
      titles.push_back(program.title +
                       " names a widened column and has a narrow integer: if that holds keys, make "
                       "it BIGINT before they outgrow it");
    }
  }
  return titles;
}

}  // namespace

Findings retype_findings(const Catalog& catalog, const Migration& migration) {
  const Shapes shapes = shapes_of(catalog, migration, true);
  const TableNames tables = migration.tables();
  Section keys{"Foreign keys"};
  for (const schema::ForeignKey& key : catalog.schema.foreign_keys) {
    if (contains(tables, key.table->table_name()) || contains(tables, key.parent)) {
      keys.paragraphs.push_back(shown(key.name) + " on " + shown(key.table->table_name()) + ": " +
                                key.definition);
    }
  }
  Section rights = privileges_section(catalog.session, migration);
  rights.paragraphs.emplace_back("PROCESS on *.*, to wait for snapshots older than the copies.");
  return {
      .inventory = {{"Tables to copy", shapes.empty() ? Strings() : disk_needs(catalog, shapes)},
                    keys,
                    rights},
      .obstacles = obstacles_to_copy(catalog, shapes),
      .warnings = narrow_programs(catalog, migration)};
}

Risks retype_risks(Step step) {
  constexpr Seconds per_statement(0.01);
  static const std::map<Step, Risks> by_step{
      {Step::backfill,
       {"a transaction that reads a table and then writes it can get a deadlock (1213) at each "
        "change of a trigger or key, and one that is older than the copies can get 1412, or on "
        "MariaDB 159 or 1020. All must retry. Each write is made twice until switch.",
        "one batch of rows at a time, shared, and metadata locks to add triggers and keys.",
        per_statement}},
      {Step::switch_key,
       {"the same transactions, with the same errors: 1213, 1412, and on MariaDB 159 or 1020. For "
        "a moment, a change of a key that cascades to a table which is not copied fails (1452). "
        "Code that reads a key into 32 bits, once the keys outgrow them.",
        "the writers of all the tables, briefly, several times for each table.", per_statement}},
      {Step::rollback,
       {"after switch it copies the tables back, so as backfill and switch.",
        "as backfill and switch.", per_statement}}};
  const auto found = by_step.find(step);
  return found == by_step.end() ? Risks{"nothing.", "none that holds up your tables."}
                                : found->second;
}

}  // namespace idmill::db::migrate::mysql
