#include "db/lab/run.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <tuple>

#include "db/lab/workbench.hpp"

namespace idmill::db::lab {
namespace {

constexpr std::uint64_t most_steps = 20;
constexpr std::uint64_t sampled_rows = 250;
/// Rows in one query for the newest, as on a page of results.
constexpr std::size_t lookup_rows = 100;

template <class Work>
double seconds_of(Work work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

std::vector<double> places_in_index(const std::vector<Record>& sample) {
  std::vector<double> places;
  for (const Record& record : sample) {
    const auto before = std::ranges::count_if(sample, [&](const Record& other) {
      return std::tie(other.value, other.number) < std::tie(record.value, record.number);
    });
    places.push_back((static_cast<double>(before) + 0.5) / static_cast<double>(sample.size()));
  }
  return places;
}

/// Fills one table and reads it. It holds a batch, a sample and the newest rows, and no others.
class Experiment {
 public:
  Experiment(Workbench& bench, const Table& table, const Options& options,
             std::function<void(double)> progress)
      : bench_(bench),
        table_(table),
        options_(options),
        progress_(std::move(progress)),
        stream_(table.key(), options.rate, options.seed),
        trial_{.key = &table.key(), .column_type = table.column_type()} {}

  Trial run() && {
    fill();
    // Measuring reads every page, so it comes after all that depends on the cache.
    read_newest();
    bench_.measure(table_, options_.rows, trial_);
    trial_.places = places_in_index(sample_);
    return std::move(trial_);
  }

 private:
  void fill() {
    const std::uint64_t steps = std::min(most_steps, options_.rows);
    const Figures start = bench_.counters();
    double seconds = 0;
    for (std::uint64_t i = 1; i <= steps; ++i) {
      Step step{.table_rows = options_.rows * i / steps};
      step.rows = step.table_rows - rows_;
      while (rows_ < step.table_rows) {
        step.seconds += insert_batch(std::min(batch_rows, step.table_rows - rows_));
      }
      const double reads_before = trial_.figures[Figure::page_reads];
      trial_.figures = bench_.counters().since(start);
      step.page_reads = trial_.figures[Figure::page_reads] - reads_before;
      seconds += step.seconds;
      trial_.steps.push_back(step);
    }
    trial_.figures.set(Figure::rows_per_second, static_cast<double>(rows_) / seconds);
  }

  /// Returns the time that the engine took.
  double insert_batch(std::uint64_t size) {
    const std::uint64_t sample_interval = (options_.rows + sampled_rows - 1) / sampled_rows;
    batch_.clear();
    while (batch_.size() < size) {
      const Record& record = batch_.emplace_back(stream_.next());
      if (++rows_ % sample_interval == 0) {
        sample_.push_back(record);
      }
      if (options_.rows - rows_ < newest_rows(options_)) {
        newest_.push_back(record);
      }
    }
    const double seconds = seconds_of([&] { bench_.insert(table_, batch_); });
    bench_.after_batch(batch_);
    progress_(static_cast<double>(rows_) / static_cast<double>(options_.rows));
    return seconds;
  }

  void read_newest() {
    const Figures start = bench_.counters();
    std::size_t found = 0;
    const double seconds = seconds_of([&] {
      for (Records rest = newest_; !rest.empty();) {
        const std::size_t size = std::min(lookup_rows, rest.size());
        found += bench_.look_up(table_, rest.last(size));
        rest = rest.first(rest.size() - size);
      }
    });
    if (found != newest_.size()) {
      throw DatabaseError(fmt::format("of the {} newest rows with {}, {} were found again",
                                      newest_.size(), table_.key().name, found));
    }
    trial_.figures.set(Figure::newest_page_reads,
                       bench_.counters().since(start)[Figure::page_reads]);
    trial_.figures.set(Figure::newest_seconds, seconds);
  }

  Workbench& bench_;
  const Table& table_;
  const Options& options_;
  std::function<void(double)> progress_;
  RecordStream stream_;
  std::uint64_t rows_ = 0;
  std::vector<Record> batch_;
  std::vector<Record> sample_;
  std::vector<Record> newest_;
  Trial trial_;
};

/// `cause` is why the work stopped early, if it did.
void remove_table(Workbench& bench, const Table& table, std::string_view cause = {}) {
  const Uninterruptible tidying;
  try {
    bench.drop();
  } catch (const DatabaseError& error) {
    throw DatabaseError(fmt::format("{}{}the lab could not remove its table: {}\nrun: DROP TABLE "
                                    "IF EXISTS {};",
                                    cause, cause.empty() ? "" : "\n", error.what(), table.name()),
                        error.sqlstate(), error.number());
  }
}

Trial try_key(Workbench& bench, const Key& key, const Options& options,
              const std::function<void(double)>& progress) {
  const Table table(key, bench.engine());
  Trial trial;
  try {
    bench.create(table);
    trial = Experiment(bench, table, options, progress).run();
  } catch (const std::exception& error) {
    remove_table(bench, table, error.what());
    throw;
  }
  remove_table(bench, table);
  return trial;
}

std::unique_ptr<Workbench> open_workbench(const std::optional<Url>& url, const Options& options) {
  if (!url || url->scheme == Scheme::sqlite) {
    return sqlite_workbench(url, options);
  }
  return url->scheme == Scheme::postgresql ? postgresql_workbench(*url, options)
                                           : mysql_workbench(*url);
}

}  // namespace

Report run(const std::optional<Url>& url, const Options& options, const Progress& progress) {
  const auto bench = open_workbench(url, options);
  Report report{.options = options};
  try {
    for (const Key* key : options.keys) {
      report.trials.push_back(try_key(*bench, *key, options, [&](double done) {
        progress(*key, (static_cast<double>(report.trials.size()) + done) /
                           static_cast<double>(options.keys.size()));
      }));
    }
  } catch (const DatabaseError& error) {
    const std::string advice = bench->advice(error);
    if (advice.empty()) {
      throw;
    }
    throw DatabaseError(error.what() + ("\n" + advice), error.sqlstate(), error.number());
  }
  report.setting = bench->finish();
  return report;
}

}  // namespace idmill::db::lab
