// What the catalog shows before it hurts.

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "db/audit/fixes.hpp"
#include "db/audit/rule.hpp"
#include "text/lowered.hpp"

namespace idmill::db::auditing {
namespace {

MaybeVerdict judge_short_for_default(Database& database, const Column& column) {
  constexpr std::size_t uuid_length = 36;
  const std::string function = uuid_function_of(column);
  if (function.empty() || column.max_length == 0 || column.max_length >= uuid_length) {
    return std::nullopt;
  }
  return Verdict{
      .severity = Severity::error,
      .evidence = fmt::format("the default, {}(), makes {} characters, and {} cannot hold them",
                              function, uuid_length, typed_title_of(column)),
      .fix =
          [&database, &column] {
            return lengthen(database, columns_tied_to(column), uuid_length,
                            "UUID text has 36 characters.");
          },
      .shared_fix = "length",
  };
}

MaybeVerdict judge_floating_key(Database& database, const Column& column) {
  if (column.holds != Holds::approximate || !column.key || !is_named_id(column)) {
    return std::nullopt;
  }
  const Ends& ends = database.ends_of(column);
  const bool rounds = !ends.top.empty() && ratio(ends.top[0], column.most) >= 0.99999;
  return Verdict{
      .severity = rounds ? Severity::error : Severity::warning,
      .evidence =
          fmt::format("{} is floating point, which rounds ids past {}{}", typed_title_of(column),
                      with_commas(column.most),
                      rounds ? ": the keys have come that far, and neighbours become one" : ""),
      .fix =
          [&database, &column] {
            Script script(database, columns_tied_to(column));
            for (const Column* each : script.columns()) {
              script.forbid(*each, "a value that is no 64-bit integer",
                            fmt::format("{0} <> floor({0}) OR abs({0}) >= 9.2e18", each->sql));
            }
            widen_to_bigint(script, false);
            return script.text("Ids that were rounded stay so: compare them with another copy." +
                               std::string(rewrite_warning));
          },
      .shared_fix = "integer",
  };
}

/// An index that starts with any of a key's columns spares the scan.
bool has_index_for(const ForeignKey& key) {
  const auto starts_with_key = [&](const schema::Index& index) {
    const Column* first = index.columns.front();
    return index.valid && first != nullptr &&
           std::ranges::count(key.columns, first->name, &Column::name) != 0;
  };
  const auto is_served = [&](const Table* table) {
    return std::ranges::any_of(table->indexes, starts_with_key) ||
           std::ranges::count(key.columns, table->rowid, &Column::sql) != 0 ||
           (table->partitioned && !table->below.empty());
  };
  return key.table->partitioned ? std::ranges::all_of(key.table->tree(), is_served)
                                : is_served(key.table);
}

std::string index_for(const Database& database, const ForeignKey& key) {
  const Table& table = *key.table;
  std::string list;
  std::string name = table.name;
  for (const Column* column : key.columns) {
    list += (list.empty() ? "" : ", ") + column->sql;
    name += "_" + column->name;
  }
  if (database.engine() == Engine::postgresql) {
    return table.partitioned
               ? comment("This blocks writes meanwhile.") +
                     fmt::format("CREATE INDEX ON {} ({});\n", table.sql, list)
               : fmt::format("CREATE INDEX CONCURRENTLY ON {} ({});\n", table.sql, list);
  }
  return fmt::format("CREATE INDEX {} ON {} ({});\n",
                     database.connection().quote_name(name + "_link"), table.sql, list);
}

}  // namespace

std::string uuid_function_of(const Column& column) {
  constexpr auto makers = std::to_array<std::string_view>(
      {"gen_random_uuid", "uuid", "uuid4", "uuid_generate_v1", "uuid_generate_v4", "uuid_v4",
       "uuid_v7", "uuidv4", "uuidv7"});
  std::string text = detail::lowered(column.default_value);
  std::erase_if(text, [](char c) { return c == '(' || c == ')'; });
  for (const std::string_view cast : {"::text", "::character varying", "::bpchar"}) {
    text.resize(text.size() - (text.ends_with(cast) ? cast.size() : 0));
  }
  text.erase(0, text.rfind('.') + 1);
  return std::ranges::count(makers, text) == 0 ? "" : text;
}

MaybeVerdict judge_declared_type(Database& database, const Column& column) {
  if (column.inherited) {
    return std::nullopt;
  }
  const MaybeVerdict verdict = judge_short_for_default(database, column);
  return verdict ? verdict : judge_floating_key(database, column);
}

MaybeVerdict judge_missing_key(const Table& table) {
  const auto has_key = [](const Table* each) {
    return each->partitioned || each->foreign || !each->primary_key().empty();
  };
  if (!table.primary_key().empty() || table.is_partition || table.from_extension ||
      (table.partitioned ? !table.below.empty() && std::ranges::all_of(table.tree(), has_key)
                         : table.foreign)) {
    return std::nullopt;
  }
  return Verdict{
      .severity = Severity::note,
      .evidence =
          "the table has no primary key, which replication, ORMs and online migrations need to "
          "tell its rows apart",
      .fix = [] {
        return comment(
            "Make the columns that identify a row its primary key, or add a bigint or v7 one.");
      }};
}

MaybeVerdict judge_missing_index(const Database& database, const ForeignKey& key) {
  if (std::ranges::count(key.columns, nullptr) != 0 || has_index_for(key)) {
    return std::nullopt;
  }
  return Verdict{.severity = Severity::note,
                 .evidence = fmt::format(
                     "no index starts with this foreign key, so each delete from {} scans {}",
                     key.parent.name, key.table->name),
                 .fix = [&database, &key] { return index_for(database, key); }};
}

}  // namespace idmill::db::auditing
