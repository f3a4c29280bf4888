#include <fmt/core.h>

#include <algorithm>

#include "db/audit/fixes.hpp"
#include "db/shell.hpp"

namespace idmill::db::auditing {
namespace {

bool needs_no_quotes(std::string_view name) {
  return name.find_first_not_of("abcdefghijklmnopqrstuvwxyz_0123456789") ==
             std::string_view::npos &&
         name.find_first_of("0123456789") != 0;
}

bool can_be_migrated(const Table& table) {
  return !table.forced_row_security &&
         (table.storage_engine.empty() || table.storage_engine == "InnoDB");
}

/// A migration starts from the primary key that the other columns refer to.
bool can_start_migration(const Column* column) {
  const Table& table = *column->table;
  return column->parents.empty() && table.primary_key() == std::vector{column} &&
         table.above.empty() && table.below.empty() && !table.partitioned && can_be_migrated(table);
}

std::string command_for(const Table& table, const std::string& more, std::string_view kind) {
  const bool plain = needs_no_quotes(table.schema) && needs_no_quotes(table.name);
  return fmt::format(R"(idmill db migrate run "$URL" --table {}{} --kind {})",
                     plain ? table.schema + "." + table.name : shell_word(table.sql), more, kind);
}

}  // namespace

std::string migration_command(const Database& database, const Column& column,
                              std::string_view kind) {
  const bool is_postgresql = database.engine() == Engine::postgresql;
  if (database.engine() == Engine::sqlite || (!is_postgresql && kind != "bigint")) {
    return {};
  }
  const std::vector<const Column*> tied = columns_tied_to(column);
  const auto key = std::ranges::find_if(tied, can_start_migration);
  const auto is_narrow = [](const Column* each) {
    return each->holds == Holds::integer && each->most < bigint_max;
  };
  if (key == tied.end() || (kind == "bigint" && std::ranges::none_of(tied, is_narrow))) {
    return {};
  }
  return command_for(*(*key)->table, "", kind);
}

std::string widening_command(const Database& database, const Column& link) {
  if (std::ranges::any_of(link.parents, [](const Column* key) { return key->most < bigint_max; })) {
    return migration_command(database, link, "bigint");
  }
  const Table* table = link.table;
  while (!table->above.empty()) {
    table = table->above[0];
  }
  // MySQL copies a table by its key.
  const bool fits_engine = database.engine() == Engine::postgresql ||
                           (database.engine() != Engine::sqlite && !table->primary_key().empty());
  if (!fits_engine || !can_be_migrated(*table) || link.most >= bigint_max || link.generated ||
      table->find(link.name) == nullptr) {
    return {};
  }
  return command_for(*table,
                     " --column " + (needs_no_quotes(link.name) ? link.name : shell_word(link.sql)),
                     "bigint");
}

}  // namespace idmill::db::auditing
