#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "api/fields.hpp"
#include "api/json.hpp"
#include "idmill/volume.hpp"

namespace idmill::api {

/// When ids that keep their rate will outgrow a column type.
struct ColumnOutlook {
  /// "INT" or "BIGINT".
  std::string_view type;
  std::int64_t limit = 0;
  /// After the last id. Zero when the type is too small already, and empty when ids do not grow.
  std::optional<std::chrono::duration<double>> left;
  /// Empty when that day has passed, or never comes, or lies past the year 10889.
  std::optional<std::string> runs_out;
};

struct Growth {
  double per_second = 0;
  std::vector<ColumnOutlook> outlooks;

  double per(std::chrono::duration<double> span) const { return per_second * span.count(); }
};

/// `sightings`, each written ID@TIME.
std::vector<Sighting> read_volume(Fields& fields);

Result<Growth> estimate_growth(const std::vector<Sighting>& sightings);

Json growth_json(const Growth& growth);

Result<Json> answer_volume(Fields& fields);

}  // namespace idmill::api
