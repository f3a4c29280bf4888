#pragma once

#include <string_view>

#include "idmill/kind.hpp"
#include "idmill/result.hpp"
#include "idmill/uuid.hpp"

namespace idmill::api {

/// The v3, v5 or v8 of a name.
Result<Uuid> name_based_id(Kind kind, const Uuid& name_space, std::string_view name);

}  // namespace idmill::api
