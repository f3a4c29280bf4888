#pragma once

#include <optional>
#include <string_view>

#include "idmill/timestamp.hpp"

namespace idmill::app {

/// Reads a date, year first, with an optional time and offset. Decimals past the seventh are cut.
std::optional<PreciseTime> read_iso_time(std::string_view text);

}  // namespace idmill::app
