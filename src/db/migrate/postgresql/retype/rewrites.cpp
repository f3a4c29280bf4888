#include "db/migrate/postgresql/retype/rewrites.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <map>
#include <tuple>

#include "db/migrate/postgresql/sql.hpp"

namespace idmill::db::migrate::postgresql {
namespace {

// These estimates are about twice what an idle server takes.
constexpr Seconds time_per_file{0.002};
constexpr Seconds time_per_byte{1e-8};
constexpr Seconds time_per_entry{1e-6};

/// What it would take to exchange a table's columns with twins. A rewrite costs only the rest.
constexpr Seconds time_of_twins{0.01};
/// A table that was chosen for a rewrite stays so until its estimate has grown this much too long.
constexpr double room_to_grow = 2;

/// A busy server is slow to make files, however small. So a table gets this much beyond the budget.
constexpr Seconds allowance_per_file{0.01};
constexpr Seconds most_allowance{0.1};

std::string whole_milliseconds(Seconds time) {
  return std::to_string(std::llround(std::ceil(std::min(time.count() * 1000, 2e9))));
}

struct RewriteWork {
  double files = 0;
  double bytes = 0;
  double entries_per_row = 0;
};

RewriteWork work_of_rewrite(const Catalog& catalog, const TableName& table) {
  const Row row = catalog.session.read("rewritten_files", {quote(table)}).at(0);
  return {static_cast<double>(row[0].integer()), static_cast<double>(row[1].integer()),
          static_cast<double>(row[2].integer())};
}

/// The catalog's number of rows may be stale, so they are counted unless the size alone is too
/// much.
Seconds time_to_rewrite(const Catalog& catalog, const TableName& table) {
  const RewriteWork work = work_of_rewrite(catalog, table);
  const Seconds by_size = work.files * time_per_file + work.bytes * time_per_byte;
  double rows = catalog.estimated_rows(table);
  if (by_size <= room_to_grow * catalog.options.lock_timeout) {
    rows = static_cast<double>(
        catalog.session.scan("SELECT count(*) FROM " + quote(table)).at(0)[0].integer());
  }
  return by_size + rows * work.entries_per_row * time_per_entry;
}

/// The time that one transaction needs for its rewrites.
class RewriteBudget {
 public:
  Seconds needed() const { return std::max(longest_, shared_); }

  RewriteBudget with(Seconds time) const {
    RewriteBudget more = *this;
    more.longest_ = std::max(longest_, time);
    more.shared_ += std::max(time - time_of_twins, Seconds(0));
    return more;
  }

 private:
  Seconds longest_{0};
  Seconds shared_{0};
};

Seconds time_of_rewrites(const Catalog& catalog, const Migration& migration) {
  RewriteBudget budget;
  for (const TableName& table : rewritten_tables(migration)) {
    budget = budget.with(time_to_rewrite(catalog, table));
  }
  return budget.needed();
}

/// Whether `expand` has settled some column of the table in this way.
bool was_expanded(const Migration& migration, const TableName& table, bool in_place) {
  return std::ranges::any_of(migration.retype().conversions, [&](const Conversion& one) {
    return one.table == table && one.expanded && one.in_place == in_place;
  });
}

std::string way_past_rewrite(const Migration& migration, const std::string& twins_command) {
  return "Nothing was changed. Give a longer --lock-timeout, if the application can wait that "
         "long" +
         (migration.is_swapped() ? std::string()
                                 : "; or use twins, with " + twins_command + " and then `switch`");
}

}  // namespace

TableNames rewritten_tables(const Migration& migration) {
  TableNames tables = migration.tables();
  std::erase_if(tables, [&](const TableName& table) { return !migration.is_in_place(table); });
  return tables;
}

void choose_routes(const Catalog& catalog, Migration& migration) {
  // Those that were chosen before come first, and then the quickest.
  std::vector<std::tuple<bool, Seconds, TableName>> candidates;
  for (const TableName& table : migration.tables()) {
    if (!was_expanded(migration, table, false)) {
      candidates.emplace_back(!was_expanded(migration, table, true),
                              time_to_rewrite(catalog, table), table);
    }
  }
  std::ranges::sort(candidates, std::less<>());
  RewriteBudget budget;
  std::map<TableName, bool> in_place;
  for (const auto& [is_new, time, table] : candidates) {
    in_place[table] =
        budget.with(time).needed() <= (is_new ? 1 : room_to_grow) * catalog.options.lock_timeout;
    budget = in_place[table] ? budget.with(time) : budget;
  }
  for (Conversion& conversion : migration.retype().conversions) {
    if (conversion.in_place != in_place[conversion.table]) {
      conversion.in_place = !conversion.in_place;
      conversion.expanded = false;
    }
  }
}

Strings describe_routes(const Catalog& catalog, const Migration& migration) {
  return each(migration.tables(), [&](const TableName& table) {
    if (migration.is_in_place(table)) {
      return fmt::format("{} is rewritten at switch, in about {} ms, and keeps its column order",
                         shown(table), whole_milliseconds(time_to_rewrite(catalog, table)));
    }
    return shown(table) +
           " gets twins, which come last in it: it is not rewritten, because that "
           "would not fit in --lock-timeout";
  });
}

Proof rewrites_are_quick(const Catalog& catalog, const Migration& migration) {
  Proof quick{.code = Code::rewrite_too_slow};
  if (const Seconds needed = time_of_rewrites(catalog, migration);
      needed > room_to_grow * catalog.options.lock_timeout) {
    quick.faults = {fmt::format("rewriting {} would hold others up for about {} ms. {}",
                                shown(rewritten_tables(migration)), whole_milliseconds(needed),
                                way_past_rewrite(migration, "`run`"))};
  }
  return quick;
}

Strings in_time(const Catalog& catalog, const TableName& table, const Strings& statements) {
  const Seconds allowance =
      std::min(work_of_rewrite(catalog, table).files * allowance_per_file, most_allowance);
  Strings bounded{
      statement("extend_deadline", {{"budget", whole_milliseconds(catalog.options.lock_timeout)},
                                    {"allowance", whole_milliseconds(allowance)}})};
  for (const std::string& sql : statements) {
    append(bounded, {statement("until_deadline"), sql});
  }
  bounded.emplace_back("SET LOCAL statement_timeout = 0");
  return bounded;
}

void expect_rewrites(const Catalog& catalog, const Migration& migration, Change& change) {
  change.rewriting = time_of_rewrites(catalog, migration);
  change.on_overrun = fmt::format("rewriting {} took longer than --lock-timeout at every try. {}",
                                  shown(rewritten_tables(migration)),
                                  way_past_rewrite(migration, "`run --lock-timeout 1ms`"));
}

}  // namespace idmill::db::migrate::postgresql
