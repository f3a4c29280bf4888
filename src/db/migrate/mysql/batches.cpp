// Sweeps a table once, in ranges of an index. The triggers keep right what is written behind it.

#include <algorithm>
#include <chrono>

#include "db/migrate/mysql/session.hpp"
#include "db/migrate/mysql/sql.hpp"
#include "db/migrate/run/executor.hpp"

namespace idmill::db::migrate::mysql {
namespace {

/// The rows beyond `bound`, or up to it, spelled out so that both servers read a range of the
/// index.
std::string compared_with(const Connection& connection, const Strings& columns, const Row& bound,
                          bool beyond) {
  std::string condition;
  for (std::size_t i = columns.size(); i-- > 0;) {
    const Value& value = bound[i];
    condition =
        fill(condition.empty() ? "{column} {last} {value}"
                               : "({column} {further} {value} OR ({column} = {value} AND {rest}))",
             {{"column", columns[i]},
              {"value",
               value.is_binary() ? connection.quote_bytes(value.bytes()) : literal(value.text())},
              {"further", beyond ? ">" : "<"},
              {"last", beyond ? ">" : "<="},
              {"rest", condition}});
  }
  return beyond ? condition : "(" + columns[0] + " IS NULL OR " + condition + ")";
}

/// Conditions for the first rows of a range, and for the others: empty if there are none.
struct Cut {
  std::string first = "TRUE";
  std::string rest;
};

Cut cut_after(Connection& connection, const Fill& work, const std::string& range,
              std::int64_t rows) {
  const Rows bound = connection.query(
      fill("SELECT {cursor} FROM {source} WHERE {range} AND {first} IS NOT NULL ORDER BY {cursor} "
           "LIMIT 1 OFFSET {skipped}",
           {{"cursor", join(work.cursor, ", ")},
            {"source", work.source},
            {"range", range},
            {"first", work.cursor[0]},
            {"skipped", std::to_string(rows - 1)}}));
  return bound.empty() ? Cut()
                       : Cut{compared_with(connection, work.cursor, bound[0], false),
                             compared_with(connection, work.cursor, bound[0], true)};
}

/// Puts the range in the place of every {each_range}, or of the last {range}. A name of the user's
/// can only come before that.
std::string in_range(std::string sql, const std::string& range) {
  const std::string long_mark = statement("each_range");
  if (sql.find(long_mark) != std::string::npos) {
    for (std::size_t at = sql.find(long_mark); at != std::string::npos;
         at = sql.find(long_mark, at + range.size())) {
      sql.replace(at, long_mark.size(), range);
    }
    return sql;
  }
  const std::string mark = statement("range");
  const std::size_t place = sql.rfind(mark);
  return place == std::string::npos ? sql : sql.replace(place, mark.size(), range);
}

/// Larger batches save commits. But on MariaDB every INSERT into a table waits for the batch that
/// has its copy's AUTO_INCREMENT lock, so only quick ones grow.
std::int64_t next_size(const Options& options, std::int64_t size, Seconds taken) {
  constexpr Seconds aim(0.03);
  constexpr std::int64_t most_growth = 10;
  const std::int64_t least = batch_size(options);
  if (options.batch_size || options.rows_per_second) {
    return least;
  }
  const double factor = aim / std::max(taken, aim / 2);
  return std::clamp(static_cast<std::int64_t>(static_cast<double>(size) * factor), least,
                    most_growth * least);
}

}  // namespace

bool Session::for_each_batch(const Fill& fill, const std::function<void(const Batch&)>& visit) {
  std::int64_t size = batch_size(options_);
  std::int64_t visited = 0;
  for (std::string start = "TRUE"; !start.empty();) {
    const Cut cut = cut_after(*connection_, fill, start, size);
    visited += size;
    // The catalog's count of rows is only an estimate.
    const std::int64_t all =
        cut.rest.empty() ? visited : std::max(static_cast<std::int64_t>(fill.rows), visited + size);
    const auto begun = std::chrono::steady_clock::now();
    visit({.start = start, .end = cut.first, .rows = size, .rows_in_pass = all});
    size = next_size(options_, size, std::chrono::steady_clock::now() - begun);
    start = cut.rest;
  }
  reset();
  return true;
}

// No row is left for later, which would spoil the order of ids. Smaller ranges slip between the
// application's locks.
std::int64_t Session::write_batch(const Fill& fill, const Batch& batch) {
  std::int64_t written = 0;
  std::int64_t size = batch.rows;
  std::optional<Wait> stuck;
  for (std::string start = batch.start; !start.empty();) {
    const std::string range = start + " AND " + batch.end;
    const Cut cut = size < batch.rows ? cut_after(*connection_, fill, range, size) : Cut();
    if (const auto rows = write_range(fill, range + " AND " + cut.first)) {
      written += *rows;
      start = cut.rest;
      size *= 2;
      stuck.reset();
    } else if (size > 1) {
      size = std::max<std::int64_t>(size / 4, 1);
    } else {
      (stuck ? *stuck : stuck.emplace(listener_, options_)).pause(Seconds(0.005), [&] {
        return "a row of " + shown(fill.table) + " that another session has locked";
      });
    }
  }
  return written;
}

std::optional<std::int64_t> Session::write_range(const Fill& fill, const std::string& range) {
  try {
    std::uint64_t rows = 0;
    if (!connection_->query(in_range(fill.batches, range)).empty()) {
      Transaction transaction(*connection_);
      for (const std::string& sql : fill.batch) {
        rows = connection_->execute(in_range(sql, range));
      }
      transaction.commit();
    }
    return static_cast<std::int64_t>(rows);
  } catch (const DatabaseError& error) {
    if (!met_lock(error)) {
      throw;
    }
    return std::nullopt;
  }
}

}  // namespace idmill::db::migrate::mysql
