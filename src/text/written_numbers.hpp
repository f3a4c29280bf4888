#pragma once

#include <optional>
#include <string_view>

#include "idmill/error.hpp"

namespace idmill::detail {

/// 1042, 2.02848E+18, 1,001 and 7.0.
enum class NumberStyle { plain, with_exponent, grouped, with_point };

/// Empty for text that is no number.
std::optional<NumberStyle> number_style(std::string_view text);

/// What is wrong with a number as a spreadsheet or a report writes it: 2.02848E+18, 1,001 or 7.0.
/// Empty for digits alone, and for text that is no number.
std::optional<Failure> number_fault(std::string_view text);

}  // namespace idmill::detail
