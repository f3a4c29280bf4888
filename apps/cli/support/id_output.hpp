#pragma once

#include <span>
#include <string>
#include <string_view>

#include "idmill/form.hpp"

namespace idmill::app {

/// `prefix` is a valid TypeID prefix, and counts for that form only.
std::string spell_id(const Uuid& id, Form form, std::string_view prefix);

/// One id a line. UUIDs and ULIDs go through the batch formatter, straight into the output.
void write_ids(std::span<const Uuid> ids, Form form, std::string_view prefix);

}  // namespace idmill::app
