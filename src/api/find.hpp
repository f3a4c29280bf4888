#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "api/fields.hpp"
#include "api/json.hpp"
#include "idmill/find.hpp"

namespace idmill::api {

struct FindRequest {
  /// For `IdFinder`. Pass each id that it finds to `is_wanted`.
  FindOptions options{.bare_hex = true};
  std::optional<PreciseTime> since;
  std::optional<PreciseTime> until;
  Timestamp now = time_now();
};

/// The names of the forms that can be told from the text around them.
std::vector<std::string_view> findable_forms();

FindRequest read_find(Fields& fields);

bool is_wanted(const FoundId& found, const FindRequest& request);

Result<Json> answer_find(Fields& fields);

}  // namespace idmill::api
