#pragma once

// This folder holds what needs OpenSSL. The WebAssembly module leaves it out, and refuses instead.

#include <string>
#include <string_view>

#include "api/fields.hpp"
#include "api/json.hpp"
#include "idmill/mask.hpp"

namespace idmill::api {

/// Masks a v7 in any form that shows itself, or an integer. With `integer`, only an integer.
Result<std::string> mask(Masker& masker, std::string_view text, bool integer);

/// Without `integer`, a masked integer is refused: it would unmask to some unrelated v7.
Result<std::string> unmask(Masker& masker, std::string_view text, bool integer);

Result<Json> answer_mask(Fields& fields);
Result<Json> answer_unmask(Fields& fields);

}  // namespace idmill::api
