#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "api/fields.hpp"
#include "api/json.hpp"
#include "idmill/find.hpp"

namespace idmill::api {

struct FindRequest {
  /// For `IdFinder`. Pass each id that it finds to `is_wanted`.
  FindOptions options{.bare_hex = true, .embedded = true};
  std::optional<KindSpec> kind;
  std::optional<PreciseTime> since;
  std::optional<PreciseTime> until;
  Timestamp now = time_now();
};

/// The names of the forms that can be told from the text around them.
std::vector<std::string_view> findable_forms();

std::vector<std::string_view> kinds_found();

FindRequest read_find(Fields& fields);

bool is_wanted(const FoundId& found, const FindRequest& request);

/// Whether it is 32 hex digits that nothing tells from a digest or a trace id.
bool is_doubtful_hex(const FoundId& found, const FindRequest& request);

/// The id as it was written, but with hyphens where others stood for them, and MongoDB's base64 as
/// a UUID, so that the other commands read it. The view is into the text or into `buffer`.
std::string_view readable_text(const FoundId& found, std::string& buffer);

Result<Json> answer_find(Fields& fields);

}  // namespace idmill::api
