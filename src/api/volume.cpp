#include "api/volume.hpp"

#include <cstddef>
#include <limits>

#include "text/iso8601.hpp"
#include "text/lowered.hpp"

namespace idmill::api {
namespace {

Sighting read_sighting(Fields& fields, const std::string& text) {
  const std::size_t at = text.find('@');
  if (at == std::string::npos) {
    fields.fail("sightings", "'" + text + "' is not ID@TIME, such as 1042@2026-03-02");
    return {};
  }
  const std::string when = text.substr(at + 1);
  const auto id = read_count(text.substr(0, at), 0, std::numeric_limits<std::int64_t>::max());
  const Result<PreciseTime> time = read_time(when);
  if (!id || !time) {
    fields.fail("sightings", id ? "TIME: " + time.error().reason : "ID: " + id.error().reason);
    return {};
  }
  if (!detail::fits_48_bits(to_timestamp(*time))) {
    fields.fail("sightings", "TIME: '" + when + "' is not between 1970 and 10889");
  }
  return {static_cast<std::int64_t>(*id), to_timestamp(*time)};
}

ColumnOutlook outlook_for(const Volume& volume, std::string_view type, std::int64_t limit) {
  ColumnOutlook outlook{type, limit, volume.time_until(limit)};
  const auto left = outlook.left.value_or(std::chrono::seconds(0));
  if (left.count() > 0 && left <= max_timestamp - volume.last.time) {
    const std::string time =
        detail::to_iso8601(volume.last.time + std::chrono::round<std::chrono::milliseconds>(left));
    outlook.runs_out = time.substr(0, time.find('T'));
  }
  return outlook;
}

}  // namespace

std::vector<Sighting> read_volume(Fields& fields) {
  std::vector<Sighting> sightings;
  for (const std::string& text : fields.list("sightings")) {
    sightings.push_back(read_sighting(fields, text));
  }
  return sightings;
}

Result<Growth> estimate_growth(const std::vector<Sighting>& sightings) {
  const Result<Volume> volume = estimate_volume(sightings);
  if (!volume) {
    return volume.error();
  }
  return Growth{volume->per_second,
                {outlook_for(*volume, "INT", std::numeric_limits<std::int32_t>::max()),
                 outlook_for(*volume, "BIGINT", std::numeric_limits<std::int64_t>::max())}};
}

Json growth_json(const Growth& growth) {
  constexpr std::chrono::years year(1);
  Json json = {{"per_second", growth.per_second},
               {"per_day", growth.per(std::chrono::days(1))},
               {"per_week", growth.per(std::chrono::weeks(1))},
               {"per_year", growth.per(year)}};
  for (const ColumnOutlook& outlook : growth.outlooks) {
    json[detail::lowered(outlook.type)] = {
        {"limit", outlook.limit},
        {"years_left", outlook.left ? Json(*outlook.left / year) : Json()},
        {"runs_out", or_null(outlook.runs_out)}};
  }
  return json;
}

Result<Json> answer_volume(Fields& fields) {
  const std::vector<Sighting> sightings = read_volume(fields);
  if (!fields.finish()) {
    return fields.failure();
  }
  const Result<Growth> growth = estimate_growth(sightings);
  return growth ? Result(growth_json(*growth)) : growth.error();
}

}  // namespace idmill::api
