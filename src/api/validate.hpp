#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "analysis/inspect/validate.hpp"
#include "api/fields.hpp"
#include "api/json.hpp"

namespace idmill::api {

/// Each kind of id, and "uuid" for any version.
std::vector<std::string_view> kinds_validated();

detail::Expectation read_validate(Fields& fields);

/// A bad id is an answer here, not an error.
Json validation_json(std::string_view input, const std::optional<Failure>& fault);

Result<Json> answer_validate(Fields& fields);

}  // namespace idmill::api
