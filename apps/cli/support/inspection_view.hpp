#pragma once

#include <string_view>

#include "idmill/inspect.hpp"

namespace idmill::app {

/// The id with its fields drawn under it, and all else that is known of it.
void write_inspection(const Inspection& inspection);

void write_inspection_json(std::string_view input, const Inspection& inspection);

}  // namespace idmill::app
