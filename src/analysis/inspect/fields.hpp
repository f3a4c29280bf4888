#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "families/family.hpp"
#include "idmill/inspect.hpp"

namespace idmill::detail {

/// An id's fields, placed in `text`, which is how its kind is usually written.
std::vector<Field> fields_of(const Identity& identity, const Family& family, std::string_view text);

/// The last six bytes, written as a MAC address is.
std::string node_text(const Uuid& id);

}  // namespace idmill::detail
