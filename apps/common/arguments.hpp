#pragma once

#include <optional>

#include "common/command.hpp"

namespace idmill::app {

/// argv[0] is the command's name. Empty when help was asked for. Throws UsageError.
std::optional<Arguments> parse_arguments(const Command& command, int argc, char** argv);

}  // namespace idmill::app
