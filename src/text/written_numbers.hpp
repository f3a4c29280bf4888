#pragma once

#include <optional>
#include <string_view>

#include "idmill/error.hpp"

namespace idmill::detail {

/// What is wrong with a number as a spreadsheet or a report writes it: 2.02848E+18, 1,001 or 7.0.
/// Empty for digits alone, and for text that is no number.
std::optional<Failure> number_fault(std::string_view text);

}  // namespace idmill::detail
