#include "idmill/volume.hpp"

#include <fmt/format.h>

#include <array>
#include <cmath>
#include <limits>
#include <vector>

#include "cli/support/magnitudes.hpp"
#include "cli/support/usage.hpp"
#include "common/command.hpp"
#include "common/json.hpp"
#include "common/terminal.hpp"
#include "common/values.hpp"
#include "text/iso8601.hpp"

namespace idmill::app {
namespace {

using VolumeSpan = std::chrono::duration<double>;

struct ColumnLimit {
  std::string_view name;
  std::string_view key;
  std::int64_t most;
};

constexpr std::array column_limits{
    ColumnLimit{"INT", "int", std::numeric_limits<std::int32_t>::max()},
    ColumnLimit{"BIGINT", "bigint", std::numeric_limits<std::int64_t>::max()}};

constexpr VolumeSpan volume_day = std::chrono::days(1);
constexpr VolumeSpan volume_week = std::chrono::weeks(1);
constexpr VolumeSpan volume_year = std::chrono::years(1);

Sighting parse_sighting(std::string_view text) {
  const std::size_t at = text.find('@');
  if (at == std::string_view::npos) {
    throw UsageError(fmt::format("'{}' is not ID@TIME, such as 1042@2026-03-02", text));
  }
  const auto id = parse_count("ID", text.substr(0, at), 0, column_limits.back().most);
  const Timestamp time = parse_time("TIME", text.substr(at + 1));
  if (!detail::fits_48_bits(time)) {
    throw UsageError(fmt::format("TIME: '{}' is not between 1970 and 10889", text.substr(at + 1)));
  }
  return {static_cast<std::int64_t>(id), time};
}

/// Three digits, as the rest would only look precise.
std::string rounded_amount(double amount) {
  if (amount < 100) {
    return fmt::format("{:.3g}", amount);
  }
  const double step = std::pow(10, std::floor(std::log10(amount)) - 2);
  return count_text(std::round(amount / step) * step);
}

std::optional<std::string> date_after(Timestamp start, VolumeSpan span) {
  if (span > max_timestamp - start) {
    return std::nullopt;
  }
  const std::string time =
      detail::to_iso8601(start + std::chrono::round<std::chrono::milliseconds>(span));
  return time.substr(0, time.find('T'));
}

std::string outlook_for(const Volume& volume, std::int64_t limit) {
  const std::optional<VolumeSpan> left = volume.time_until(limit);
  if (!left) {
    return "never runs out at this rate";
  }
  if (left->count() == 0) {
    return "is too small already";
  }
  const bool soon = *left < 2 * volume_year;
  const auto date = date_after(volume.last.time, *left);
  return fmt::format("runs out {}about {} {} after the last id", date ? "on " + *date + ", " : "",
                     rounded_amount(*left / (soon ? volume_day : volume_year)),
                     soon ? "days" : "years");
}

void write_volume(const Volume& volume) {
  const auto per = [&](VolumeSpan span) {
    return rounded_amount(volume.per_second * span.count());
  };
  write(fmt::format("Ids grow by about {} a week: {} a day, {} a year.\n\n", per(volume_week),
                    per(volume_day), per(volume_year)));
  std::vector<std::vector<std::string>> rows;
  rows.reserve(column_limits.size());
  for (const ColumnLimit& limit : column_limits) {
    rows.push_back({std::string(limit.name), fmt::format("{}", fmt::group_digits(limit.most)),
                    outlook_for(volume, limit.most)});
  }
  write(table(rows, "lr"));
  write("\nAnyone who sees these ids can work this out. `idmill mask` hides them.\n");
}

void write_volume_json(const Volume& volume) {
  Json json = {{"per_second", volume.per_second},
               {"per_day", volume.per_second * volume_day.count()},
               {"per_week", volume.per_second * volume_week.count()},
               {"per_year", volume.per_second * volume_year.count()}};
  for (const ColumnLimit& limit : column_limits) {
    const std::optional<VolumeSpan> left = volume.time_until(limit.most);
    const auto date =
        left && left->count() > 0 ? date_after(volume.last.time, *left) : std::nullopt;
    json[std::string(limit.key)] = {{"limit", limit.most},
                                    {"years_left", left ? Json(*left / volume_year) : Json()},
                                    {"runs_out", date ? Json(*date) : Json()}};
  }
  write_json(json);
}

int run_volume(const Arguments& arguments) {
  std::vector<Sighting> sightings;
  for (const std::string& text : arguments.list("ID@TIME")) {
    sightings.push_back(parse_sighting(text));
  }
  const Volume volume = or_usage_error(estimate_volume(sightings));
  arguments.has("--json") ? write_volume_json(volume) : write_volume(volume);
  return exit_ok;
}

}  // namespace

Command volume_command() {
  return {"volume",
          "Say what auto-increment ids reveal, and when they run out",
          "The rate is the mean from the earliest id to the latest. Gaps in a sequence count as "
          "rows, and growth is taken to stay as it is.",
          {
              {"ID@TIME", "", "Two or more ids, each with its time", {}, Occurs::at_least_once},
              {"--json", "", "Print one JSON object"},
          },
          {{"idmill volume 1042@2026-03-02 1342@2026-03-09", "Two orders, a week apart"}},
          run_volume};
}

}  // namespace idmill::app
