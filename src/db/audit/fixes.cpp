#include "db/audit/fixes.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "analysis/plausible.hpp"
#include "db/audit/script.hpp"
#include "storage/engines.hpp"

namespace idmill::db::auditing {
namespace {

/// A child that differs from its parent in case alone would lose it.
void forbid_inexact_links(Script& script, Engine engine, const Column& column) {
  const char* same = engine == Engine::postgresql
                         ? R"({0}::text COLLATE "C" = {1}::text COLLATE "C")"
                         : "{0} = {1} AND CAST({0} AS BINARY) = CAST({1} AS BINARY)";
  for (const Column* parent : column.parents) {
    script.forbid(
        column, "a link that is not spelled exactly as its parent",
        fmt::format("{} IS NOT NULL AND NOT EXISTS (SELECT 1 FROM {} p WHERE {})", column.sql,
                    parent->table->sql,
                    fmt::format(fmt::runtime(same), "p." + parent->sql, "t." + column.sql)));
  }
}

}  // namespace

std::string compare_bytewise(const Subject& subject) {
  const Engine engine = subject.database.engine();
  if (engine == Engine::sqlite) {
    return comment(
        "SQLite cannot change a collation. Make the table and its indexes anew without COLLATE " +
        subject.column.collation + ", copy the rows, and rename it.");
  }
  Script script(subject.database, columns_tied_to(subject.column));
  for (const Column* column : script.columns()) {
    if (column->ignores_case) {
      forbid_inexact_links(script, engine, *column);
    }
    if (engine == Engine::postgresql) {
      script.retype(*column,
                    (column->base_type == "citext" ? "text" : column->type) + " COLLATE \"C\"");
    } else {
      script.retype(*column, fmt::format("{0} CHARACTER SET {1} COLLATE {1}_bin", column->type,
                                         character_set_of(*column)));
    }
  }
  return script.text("This rebuilds the column's indexes, and blocks writes meanwhile.");
}

std::string lengthen(Database& database, std::vector<const Column*> columns, std::size_t length,
                     std::string_view advice) {
  const auto is_short = [&](const Column* column) {
    return column->max_length != 0 && column->max_length < length;
  };
  if (!is_short(columns.front())) {
    return comment(advice);
  }
  Script script(database, std::move(columns));
  for (const Column* column : script.columns()) {
    if (is_short(column)) {
      script.retype(*column,
                    column->holds == Holds::bytes
                        ? fmt::format("varbinary({})", length)
                        : fmt::format("varchar({}) COLLATE {}", length, column->collation));
    }
  }
  return script.text(std::string(advice) + " This makes room for them.", true);
}

void widen_to_bigint(Script& script, bool is_unsigned) {
  for (const Column* column : script.columns()) {
    if (column->most > 0 && column->most < bigint_max) {
      const bool zero_filled = column->type.ends_with(" zerofill");
      script.retype(*column, std::string(is_unsigned ? "bigint unsigned" : "bigint") +
                                 (zero_filled ? " zerofill" : ""));
    }
  }
}

std::string default_to_v7(const Subject& subject) {
  const Column& column = subject.column;
  const std::string advice =
      "Give new rows v7 ids; the old ones can stay. A v7 shows when it was made: if that must "
      "stay hidden, keep the v4, or mask the ids (idmill mask).";
  if (subject.database.engine() != Engine::postgresql ||
      subject.database.connection().version().number < 180'000) {
    return comment(advice + " Make them in the application, or see: idmill sql --help");
  }
  return comment(advice) + fmt::format("ALTER TABLE {} ALTER {} SET DEFAULT uuidv7();\n",
                                       column.table->sql, column.sql);
}

std::string list_future_ids(const Subject& subject, const IdGroup& group) {
  std::string advice = comment(
      "Check the writers' clocks, and that they stamp ids in milliseconds. Until that time comes, "
      "these rows sort after new ones, and queries by time miss them.");
  const auto& forms = subject.contents.census.forms;
  const Form form = forms.empty() ? Form::uuid : forms[0].form;
  if (group.layout != Layout::rfc || (group.kind != Kind::v7 && group.kind != Kind::ulid) ||
      form == Form::type_id) {
    return advice;
  }
  const Uuid bound = ceiling_of(detail::plausible_times(subject.database.now()).last);
  const Storage storage = storage_of(subject.database.engine(), subject.column.holds);
  return advice + fmt::format("SELECT * FROM {} WHERE {} > {} LIMIT 100;\n",
                              subject.column.table->sql, subject.column.sql,
                              forms.empty()
                                  ? detail::sql_literal(bound, storage)
                                  : subject.database.connection().quote_text(encode(bound, form)));
}

}  // namespace idmill::db::auditing
