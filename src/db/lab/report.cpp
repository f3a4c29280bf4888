#include "db/lab/report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

namespace idmill::db::lab {
namespace {

// Ordered keys stay under 0.01 on every engine, and random ones pass 0.2 once the index is half as
// large again as the cache.
constexpr double scattered_reads_per_row = 0.05;
constexpr double telling_size_in_caches = 1.5;

/// Above this many rows a second, ids share milliseconds.
constexpr double burst_rate = 1000;

/// .NET's order starts with bits 16 to 23 of the millisecond.
constexpr double dotnet_cycle_seconds = (1 << 24) / 1000.0;

double least_full_scale(const Options& options, Figure figure) {
  switch (figure) {
    case Figure::page_reads:
      return std::max(100.0, scattered_reads_per_row * static_cast<double>(options.rows));
    case Figure::newest_page_reads:
      return 100;
    default:
      return 1;
  }
}

}  // namespace

Step Trial::ending() const {
  Step sum;
  for (const Step& step : std::span(steps).last((steps.size() + 4) / 5)) {
    sum.table_rows = step.table_rows;
    sum.rows += step.rows;
    sum.seconds += step.seconds;
    sum.page_reads += step.page_reads;
  }
  return sum;
}

Behaviour behaviour_of(const Report& report, const Trial& trial) {
  const double size_in_caches = trial.tree_bytes / static_cast<double>(report.setting.cache_bytes);
  // The few reads that open a table are a large share of a small one's.
  if (size_in_caches <= 1) {
    return Behaviour::hidden;
  }
  if (trial.ending().reads_per_row() >= scattered_reads_per_row) {
    return Behaviour::scattered;
  }
  return size_in_caches < telling_size_in_caches ? Behaviour::hidden : Behaviour::local;
}

std::vector<Behaviour> behaviours_seen(const Report& report) {
  std::set<Behaviour> seen;
  for (const Trial& trial : report.trials) {
    seen.insert(behaviour_of(report, trial));
  }
  return {seen.begin(), seen.end()};
}

bool any_emulated(const Report& report) {
  return std::ranges::any_of(report.trials, [](const Trial& trial) { return trial.key->emulated; });
}

bool fits_in_cache(const Report& report) {
  return std::ranges::all_of(report.trials, [&](const Trial& trial) {
    return trial.tree_bytes <= static_cast<double>(report.setting.cache_bytes);
  });
}

double full_scale(const Report& report, std::span<const Figure> figures) {
  double most = least_full_scale(report.options, figures.front());
  for (const Trial& trial : report.trials) {
    double sum = 0;
    for (const Figure figure : figures) {
      sum += trial.figures[figure];
    }
    most = std::max(most, sum);
  }
  return most;
}

std::vector<FigureInfo> measured_figures(const Report& report) {
  std::vector<FigureInfo> measured;
  std::ranges::copy_if(all_figures, std::back_inserter(measured), [&](const FigureInfo& info) {
    return std::ranges::any_of(report.trials, [&](const Trial& trial) {
      return trial.figures.find(info.figure).has_value();
    });
  });
  return measured;
}

std::uint64_t newest_rows(const Options& options) {
  return std::min<std::uint64_t>(options.rows, 5000);
}

std::string conditions(const Report& report) {
  const Options& options = report.options;
  const Setting& setting = report.setting;
  return fmt::format("{}, {} {} at a simulated {} a second, {} {}, seed {}", setting.engine,
                     fmt::group_digits(options.rows), options.rows == 1 ? "row" : "rows",
                     options.rate >= 100 ? show(options.rate) : fmt::format("{:.3g}", options.rate),
                     show(static_cast<double>(setting.cache_bytes), Unit::bytes),
                     setting.cache_name, options.seed);
}

std::string blind_spot(const Key& key, const Options& options) {
  const bool burst = options.rate > burst_rate;
  const double seconds = static_cast<double>(options.rows) / options.rate;
  if (key.shows == Shows::in_bursts && !burst) {
    return fmt::format("{} differs from v7 only when ids share a millisecond: try --rate 100000/s.",
                       key.name);
  }
  if (key.shows == Shows::outside_bursts && burst) {
    return fmt::format(
        "At this rate ids share a millisecond, which keeps them together in {} and hides part of "
        "its cost: try --rate 10/s.",
        key.name);
  }
  if (key.shows == Shows::after_hours && seconds < 2 * dotnet_cycle_seconds) {
    return fmt::format(
        "{} goes back over its whole index every 4.7 hours, and this run simulates less than twice "
        "that: try more rows or a lower rate.",
        key.name);
  }
  return {};
}

std::vector<std::string> notes(const Report& report) {
  std::vector<std::string> all = report.setting.notes;
  all.push_back(
      fmt::format("The newest rows are the last {}, fetched by key just after the inserts.",
                  fmt::group_digits(newest_rows(report.options))));
  for (const Trial& trial : report.trials) {
    all.push_back(blind_spot(*trial.key, report.options));
  }
  std::erase(all, "");
  return all;
}

}  // namespace idmill::db::lab
