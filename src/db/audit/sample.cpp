#include "db/audit/sample.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <random>
#include <set>

#include "analysis/plausible.hpp"
#include "idmill/form.hpp"
#include "storage/engines.hpp"

namespace idmill::db::auditing {
namespace {

constexpr std::size_t end_rows = 200;
constexpr int longest_value = 128;
/// A minority of 5% that lies in one piece escapes this many pages once in 28,000 times.
constexpr double sample_pages = 200;
/// The first half of a v1 stored with the swap flag, in the year 2053.
constexpr std::uint64_t latest_swapped_v1 = 0x1210'0000'0000'0000;
constexpr int seek_count = 128;
constexpr int rows_per_seek = 3;
constexpr std::size_t most_rows_counted = 1'000'000;

std::string field_of(Engine engine, const Column& column) {
  const std::string name = "t." + column.sql;
  if (column.holds == Holds::uuid) {
    return engine == Engine::postgresql ? "uuid_send(" + name + ")"
                                        : "CAST(" + name + " AS BINARY(16))";
  }
  const bool needs_cast = engine == Engine::postgresql && column.holds != Holds::bytes;
  return fmt::format("substr({}{}, 1, {})", name, needs_cast ? "::text" : "", longest_value);
}

class Sampler {
 public:
  Sampler(Connection& connection, const Table& table, Timestamp now)
      : connection_(connection),
        engine_(connection.engine()),
        table_(table),
        now_(now),
        source_(source_of(engine_, table)) {
    for (const Column& column : table.columns) {
      if (may_hold_ids(column) || column.primary != 0) {
        sample_.columns.push_back(&column);
        fields_ += fmt::format("{}{} AS f{}", fields_.empty() ? "" : ", ",
                               field_of(engine_, column), sample_.columns.size());
      }
    }
  }

  Sample take() && {
    if (engine_ == Engine::postgresql) {
      sample_pages_at_random();
    } else {
      sample_by_key();
    }
    if (!sample_.whole) {
      for (const Column* column : sample_.columns) {
        if (column->ordered_by && (may_hold_ids(*column) || column->primary == 1)) {
          sample_index(*column, ordering_by(connection_, *column));
        }
      }
    }
    return std::move(sample_);
  }

 private:
  Rows select(std::string_view rest, std::string_view hint = {}) {
    return connection_.query(fmt::format("SELECT {} FROM {}{} {}", fields_, source_, hint, rest));
  }

  void keep_unbiased(Rows rows) {
    if (sample_.whole || rows.size() >= fewest_telling_rows) {
      sample_.unbiased = std::move(rows);
    } else {
      sample_.stretches.push_back({.rows = std::move(rows)});
    }
  }

  void sample_pages_at_random() {
    const double pages =
        connection_
            .query_value(
                "SELECT coalesce(sum(pg_relation_size(relid)), pg_relation_size($1::regclass)) / "
                "current_setting('block_size')::int FROM pg_partition_tree($1::regclass)",
                {table_.sql})
            .real();
    const double share = sample_pages / std::max(pages, sample_pages);
    Rows rows =
        connection_.query(fmt::format("SELECT {}, count(*) OVER () FROM {} TABLESAMPLE SYSTEM ({}) "
                                      "ORDER BY random() LIMIT {}",
                                      fields_, source_, 100 * share, sample_rows));
    const double seen = rows.empty() ? 0 : rows[0].back().real();
    sample_.rows = seen / share;
    sample_.rows_exact = share == 1;
    sample_.whole = sample_.rows_exact && seen <= sample_rows;
    keep_unbiased(std::move(rows));
    // Before release 14, a range of row addresses is a full scan.
    if (!sample_.whole && !table_.partitioned && connection_.version().number >= 140'000) {
      for (const std::string& range :
           {std::string("< '(2,0)'"), fmt::format(">= '({:.0f},0)'", std::max(pages - 2, 0.0))}) {
        sample_.stretches.push_back({.rows = select("WHERE t.ctid " + range + " LIMIT 1000")});
      }
    }
  }

  void sample_by_key() {
    Rows first = select(fmt::format("LIMIT {}", sample_rows + 1));
    if (first.size() <= sample_rows) {
      sample_.whole = sample_.rows_exact = true;
      sample_.rows = static_cast<double>(first.size());
      keep_unbiased(std::move(first));
      return;
    }
    if (const std::optional<Ordering> key = integer_key()) {
      for (const char* direction : {"", "DESC"}) {
        sample_.stretches.push_back({.rows = end_of(*key, direction)});
      }
      sample_integers_at_random(*key);
    } else if (std::ranges::none_of(sample_.columns,
                                    [](auto* c) { return c->ordered_by != nullptr; })) {
      sample_.stretches.push_back({.rows = std::move(first)});
      sample_.head_only = true;
    }
    if (sample_.unbiased.empty()) {
      count_rows();
    }
  }

  /// The catalog's figure will do, unless it is plainly stale.
  void count_rows() {
    sample_.rows = table_.rows.value_or(0);
    if (sample_.rows <= sample_rows) {
      sample_.rows =
          connection_
              .query_value(fmt::format("SELECT count(*) FROM (SELECT 1 FROM {} LIMIT {}) c",
                                       table_.sql, most_rows_counted))
              .real();
      sample_.rows_capped = sample_.rows == most_rows_counted;
      sample_.rows_exact = !sample_.rows_capped;
    }
  }

  std::optional<Ordering> integer_key() const {
    if (!table_.rowid.empty()) {
      return Ordering{"t." + table_.rowid};
    }
    for (const Column& column : table_.columns) {
      if (column.holds == Holds::integer && column.ordered_by &&
          (column.primary == 1 || (column.unique && !column.nullable))) {
        return ordering_by(connection_, column);
      }
    }
    return std::nullopt;
  }

  Rows end_of(const Ordering& index, std::string_view direction) {
    return select(fmt::format("WHERE {0} IS NOT NULL ORDER BY {0} {1} LIMIT {2}", index.order,
                              direction, end_rows),
                  index.hint);
  }

  Value extreme(const Ordering& index, std::string_view direction) {
    return connection_.query_value(fmt::format("SELECT {0} FROM {1}{2} ORDER BY {0} {3} LIMIT 1",
                                               index.order, source_, index.hint, direction));
  }

  /// Asks for exact keys. Seeking the next one instead would favour the rows that follow gaps.
  void sample_integers_at_random(const Ordering& key) {
    const Whole least = whole_of(extreme(key, ""));
    const auto span = static_cast<double>(whole_of(extreme(key, "DESC")) - least + 1);
    const auto any_key = [&] {
      return least + static_cast<Whole>(std::uniform_real_distribution<>(0, span)(random_));
    };
    constexpr std::size_t most_rows = 10 * sample_rows;
    for (const std::size_t tries : {sample_rows, most_rows}) {
      std::set<Whole> keys;
      std::generate_n(std::inserter(keys, keys.end()), tries, any_key);
      std::string list;
      for (const Whole each : keys) {
        list += fmt::format("{}{}", list.empty() ? "" : ",", each);
      }
      Rows rows =
          select(fmt::format("WHERE {} IN ({}) LIMIT {}", key.order, list, most_rows), key.hint);
      // The first column of a composite key can have so many rows that the limit picks them.
      if (rows.size() == most_rows) {
        break;
      }
      if (rows.size() >= 3 * fewest_telling_rows) {
        sample_.rows = span * ratio(rows.size(), keys.size());
        keep_unbiased(std::move(rows));
        return;
      }
    }
    seek({.from = Stretch::From::seeks}, key, [&] { return fmt::format("{}", any_key()); });
  }

  void seek(Stretch stretch, const Ordering& index, const std::function<std::string()>& any_value) {
    std::string sql;
    for (int i = 0; i < seek_count; ++i) {
      sql += fmt::format(
          "{0}SELECT * FROM (SELECT {1} FROM {2}{3} WHERE {4} >= {5} ORDER BY {4} "
          "LIMIT {6}) s",
          i == 0 ? "" : " UNION ALL ", fields_, source_, index.hint, index.order, any_value(),
          rows_per_seek);
    }
    stretch.rows = connection_.query(sql);
    sample_.stretches.push_back(std::move(stretch));
  }

  void sample_index(const Column& column, const Ordering& index) {
    const Rows tail = end_of(index, "DESC");
    const Rows head = end_of(index, "");
    sample_.stretches.push_back({&column, Stretch::From::end, head});
    sample_.stretches.push_back({&column, Stretch::From::end, tail});
    if (!sample_.unbiased.empty() || !may_hold_ids(column) || head.empty() || tail.empty()) {
      return;
    }
    const auto field = static_cast<std::size_t>(std::ranges::find(sample_.columns, &column) -
                                                sample_.columns.begin());
    if (const auto literal = id_writer(column, tail[0][field])) {
      const auto any_id = [&](std::uint64_t high) {
        return literal(Uuid(detail::bytes_of({high, random_()})));
      };
      seek({&column, Stretch::From::seeks}, index, [&] { return any_id(random_()); });
      // A swapped id starts with its version.
      seek({&column, Stretch::From::aim}, index,
           [&] { return any_id((std::uint64_t{7} << 60U) | (random_() >> 4U)); });
      sample_crowd(column, index, any_id(latest_swapped_v1));
      sample_crowd(column, index, literal(ceiling_of(detail::plausible_times(now_).last)));
    } else {
      seek_text(column, index, head, tail[0][field].text(), field);
    }
  }

  /// What writes any 128 bits as a literal like `model`; empty when that is no 128-bit id.
  std::function<std::string(const Uuid&)> id_writer(const Column& column,
                                                    const Value& model) const {
    if (model.is_binary() && model.text().size() == sizeof(Uuid)) {
      return [storage = storage_of(engine_, column.holds)](const Uuid& id) {
        return detail::sql_literal(id, storage);
      };
    }
    const auto decoded = decode(model.text());
    if (!decoded) {
      return {};
    }
    const std::string prefix = decoded->prefix.empty() ? "" : std::string(decoded->prefix) + "_";
    return [this, prefix, form = decoded->form](const Uuid& id) {
      return connection_.quote_text(prefix + encode(id, form));
    };
  }

  /// The end of a random id is as random as its start, and made of the right symbols.
  void seek_text(const Column& column, const Ordering& index, const Rows& head,
                 const std::string& last, std::size_t field) {
    const auto is_symbol = [](char c) { return c > ' ' && c < '\x7f'; };
    const std::string& first = head[0][field].text();
    const std::string prefix(first.begin(), std::ranges::mismatch(first, last).in1);
    std::size_t next = 0;
    seek({&column, Stretch::From::seeks}, index, [&] {
      const std::string& model = head[next++ % head.size()][field].text();
      std::string point = prefix + std::string(model.rbegin(), model.rend());
      std::erase_if(point, std::not_fn(is_symbol));
      return connection_.quote_text(point);
    });
  }

  /// Time-ordered ids crowd into 0.3% of the keys, which seeks miss when other ids are there too.
  /// Steps of ten, back from the latest key, land in any crowd that is 5% of the table.
  void sample_crowd(const Column& column, const Ordering& index, const std::string& latest) {
    for (const int skipped : {0, 100, 1000, 10'000, 100'000}) {
      if (skipped < sample_.rows / 10) {
        sample_.stretches.push_back(
            {&column, Stretch::From::aim,
             select(fmt::format("WHERE {0} <= {1} ORDER BY {0} DESC LIMIT 50 OFFSET {2}",
                                index.order, latest, skipped),
                    index.hint)});
      }
    }
  }

  Connection& connection_;
  Engine engine_;
  const Table& table_;
  Timestamp now_;
  std::string source_;
  std::string fields_;
  std::mt19937_64 random_;
  Sample sample_;
};

}  // namespace

Sample sample_table(Connection& connection, const Table& table, Timestamp now) {
  return Sampler(connection, table, now).take();
}

Storage storage_of(Engine engine, Holds holds) {
  const detail::EngineFacts& facts = detail::facts_of(engine);
  return holds == Holds::uuid ? facts.native : facts.binary;
}

Uuid ceiling_of(Timestamp time) {
  const auto milliseconds = static_cast<std::uint64_t>(time.time_since_epoch().count());
  return Uuid(detail::bytes_of({(milliseconds << 16U) | 0x7fffU, 0xbfff'ffff'ffff'ffff}));
}

}  // namespace idmill::db::auditing
