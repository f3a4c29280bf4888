#include <chrono>
#include <string>
#include <vector>

#include "api/volume.hpp"
#include "common/command.hpp"
#include "common/json.hpp"
#include "common/magnitudes.hpp"
#include "common/terminal.hpp"
#include "common/values.hpp"

namespace idmill::app {
namespace {

std::string outlook_text(const api::ColumnOutlook& outlook) {
  const auto& [type, limit, left, date] = outlook;
  if (!left) {
    return "never runs out at this rate";
  }
  if (left->count() == 0) {
    return "is too small already";
  }
  const bool soon = *left < std::chrono::years(2);
  return "runs out " + (date ? "on " + *date + ", " : "") + "about " +
         rough_count_text(soon ? *left / std::chrono::days(1) : *left / std::chrono::years(1)) +
         (soon ? " days" : " years") + " after the last id";
}

void write_growth(const api::Growth& growth) {
  write("Ids grow by about " + rough_count_text(growth.per(std::chrono::weeks(1))) +
        " a week: " + rough_count_text(growth.per(std::chrono::days(1))) + " a day, " +
        rough_count_text(growth.per(std::chrono::years(1))) + " a year.\n\n");
  std::vector<std::vector<std::string>> rows;
  rows.reserve(growth.outlooks.size());
  for (const api::ColumnOutlook& outlook : growth.outlooks) {
    rows.push_back({std::string(outlook.type),
                    grouped_digits(static_cast<std::uint64_t>(outlook.limit)),
                    outlook_text(outlook)});
  }
  write(table(rows, "lr"));
  write("\nAnyone who sees these ids can work this out. `idmill mask` hides them.\n");
}

int run_volume(const Arguments& arguments) {
  const std::vector<Sighting> sightings =
      read_request(api::read_volume, fields_of(arguments, {{"sightings", "ID@TIME"}}));
  const api::Growth growth = or_usage_error(api::estimate_growth(sightings));
  arguments.has("--json") ? write_json(api::growth_json(growth)) : write_growth(growth);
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
