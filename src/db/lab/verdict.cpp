#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "db/lab/report.hpp"

namespace idmill::db::lab {
namespace {

/// Timings closer than this ratio may be noise.
constexpr double notable_ratio = 1.3;
constexpr double loose_leaf_fill = 0.65;
/// The size of index that the advice aims at, where a random key misses most of the time.
constexpr double advised_size_in_caches = 4;

using Group = std::vector<const Trial*>;

struct Groups {
  Group local;
  Group scattered;
  Group hidden;
};

Group having(const Report& report, Behaviour behaviour) {
  Group group;
  for (const Trial& trial : report.trials) {
    if (behaviour_of(report, trial) == behaviour) {
      group.push_back(&trial);
    }
  }
  return group;
}

/// "a", "a and b" or "a, b and c".
std::string listed(const Group& group) {
  std::string text;
  for (const Trial* trial : group) {
    if (!text.empty()) {
      text += trial == group.back() ? " and " : ", ";
    }
    text += trial->key->name;
  }
  return text;
}

template <class Measure>
std::vector<double> sorted_values(const Group& group, Measure measure) {
  std::vector<double> values;
  for (const Trial* trial : group) {
    values.push_back(measure(*trial));
  }
  std::ranges::sort(values);
  return values;
}

std::vector<double> sorted_figures(const Group& group, Figure figure) {
  return sorted_values(group, [&](const Trial& trial) { return trial.figures[figure]; });
}

double median(const std::vector<double>& sorted) {
  return (sorted[(sorted.size() - 1) / 2] + sorted[sorted.size() / 2]) / 2;
}

/// "12" or "12 to 3,400".
std::string count_range(const Group& group, Figure figure) {
  const auto values = sorted_figures(group, figure);
  const std::string low = show(values.front());
  const std::string high = show(values.back());
  return low == high ? low : low + " to " + high;
}

double total_bytes(const Trial* trial) {
  return trial->figures[Figure::table_bytes] + trial->figures[Figure::index_bytes];
}

std::string on_cache(const Report& report, const Groups& groups) {
  if (groups.hidden.empty()) {
    return {};
  }
  const auto cache = static_cast<double>(report.setting.cache_bytes);
  const auto sizes =
      sorted_values(groups.hidden, [](const Trial& trial) { return trial.tree_bytes; });
  // A small table is mostly empty pages, and no row takes more than this.
  const double row_bytes =
      std::clamp(sizes.front() / static_cast<double>(report.options.rows), 16.0, 100.0);
  const double rows = advised_size_in_caches * cache / row_bytes;
  const double rounding = std::pow(10, std::floor(std::log10(rows)));
  const bool all = groups.hidden.size() == report.trials.size();
  return fmt::format(
      "{} {} the {} {}, which hides what {} once a table outgrows memory: run again with --rows "
      "{:.0f}.",
      all ? "The data" : fmt::format("For {} the index", listed(groups.hidden)),
      sizes.back() <= cache ? "fits in" : "all but fits in", show(cache, Unit::bytes),
      report.setting.cache_name, all ? "a key costs" : "it costs",
      std::ceil(rows / rounding) * rounding);
}

std::string on_scattered(const Report& /*report*/, const Groups& groups) {
  if (groups.scattered.empty()) {
    return {};
  }
  return fmt::format("With {}, inserts kept missing the cache: {} page reads.",
                     listed(groups.scattered), count_range(groups.scattered, Figure::page_reads));
}

std::string on_local(const Report& /*report*/, const Groups& groups) {
  if (groups.local.empty()) {
    return {};
  }
  return fmt::format(
      "With {}, {} stayed in the cache although the index outgrew it: {} page reads.",
      listed(groups.local), groups.scattered.empty() ? "inserts" : "they",
      count_range(groups.local, Figure::page_reads));
}

std::string on_speed(const Report& /*report*/, const Groups& groups) {
  if (groups.local.empty() || groups.scattered.empty()) {
    return {};
  }
  const auto final_rate = [](const Trial& trial) { return trial.ending().rows_per_second(); };
  const double ratio = median(sorted_values(groups.local, final_rate)) /
                       median(sorted_values(groups.scattered, final_rate));
  return fmt::format(
      "By the end the second group inserted {}, and reading the newest rows took it {} page reads "
      "against {}.",
      ratio >= notable_ratio ? fmt::format("{} times as fast", show_roughly(ratio))
                             : "no faster to speak of",
      count_range(groups.local, Figure::newest_page_reads),
      count_range(groups.scattered, Figure::newest_page_reads));
}

std::string on_size(const Report& report, const Groups& groups) {
  const bool all_hidden = groups.hidden.size() == report.trials.size();
  const Group& group = all_hidden ? groups.hidden : groups.local;
  if (group.empty()) {
    return {};
  }
  const auto [smallest, biggest] = std::ranges::minmax(group, {}, total_bytes);
  if (total_bytes(biggest) < 1.1 * total_bytes(smallest)) {
    return {};
  }
  std::string text =
      fmt::format("{} runs from {} ({}) to {} ({})",
                  group.size() == report.trials.size() ? "Size" : "In that group, size",
                  show(total_bytes(smallest), Unit::bytes), smallest->key->name,
                  show(total_bytes(biggest), Unit::bytes), biggest->key->name);
  Group loose;
  std::ranges::copy_if(groups.local, std::back_inserter(loose), [](const Trial* trial) {
    return trial->figures.find(Figure::leaf_fill).value_or(1) < loose_leaf_fill;
  });
  if (!loose.empty()) {
    text += fmt::format(", and {} left over a third of each leaf empty", listed(loose));
  }
  return text + ".";
}

std::string on_choice(const Report& /*report*/, const Groups& groups) {
  if (groups.local.empty() || groups.scattered.empty()) {
    return {};
  }
  const bool size_misleads = std::ranges::any_of(groups.scattered, [&](const Trial* scattered) {
    return std::ranges::any_of(groups.local, [&](const Trial* local) {
      return local->key->column == scattered->key->column &&
             total_bytes(scattered) <= total_bytes(local);
    });
  });
  return fmt::format("For a table that will outgrow memory, choose {}{}.",
                     groups.local.size() == 1 ? listed(groups.local) : "from the second group",
                     size_misleads ? "; size alone would not have told the groups apart" : "");
}

}  // namespace

std::string verdict(const Report& report) {
  const Groups groups{having(report, Behaviour::local), having(report, Behaviour::scattered),
                      having(report, Behaviour::hidden)};
  std::vector<std::string> sentences;
  for (const auto sentence : {on_cache, on_scattered, on_local, on_speed, on_size, on_choice}) {
    sentences.push_back(sentence(report, groups));
  }
  std::erase(sentences, "");
  return fmt::to_string(fmt::join(sentences, " "));
}

}  // namespace idmill::db::lab
