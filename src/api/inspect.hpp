#pragma once

#include <string_view>

#include "api/fields.hpp"
#include "api/json.hpp"
#include "idmill/inspect.hpp"

namespace idmill::api {

InspectOptions read_inspect(Fields& fields);

Json inspection_json(std::string_view input, const Inspection& inspection);

Result<Json> answer_inspect(Fields& fields);

}  // namespace idmill::api
