#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "common/command.hpp"
#include "idmill/result.hpp"

namespace idmill::app {

/// Prints a line for each id of the input, as JSON with --json, or rejects it. Returns the exit
/// status.
int write_each_id(const Arguments& arguments,
                  const std::function<Result<std::string>(std::string_view)>& line_for);

}  // namespace idmill::app
