#pragma once

#include "api/fields.hpp"
#include "api/json.hpp"
#include "idmill/advise.hpp"

namespace idmill::api {

Needs read_advise(Fields& fields);

Json advice_json(const Advice& advice, Engine engine);

Result<Json> answer_advise(Fields& fields);

}  // namespace idmill::api
