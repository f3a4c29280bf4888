#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "idmill/inspect.hpp"

namespace idmill::detail {

/// The fields of a 128-bit id, placed in `text`: a canonical UUID, ULID or TypeID.
std::vector<Field> fields_of(const Identity& identity, std::string_view text);

/// The last six bytes, written as a MAC address is.
std::string node_text(const Uuid& id);

}  // namespace idmill::detail
