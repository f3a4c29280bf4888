#include "text/written_numbers.hpp"

#include <algorithm>
#include <array>
#include <span>

#include "text/symbols.hpp"

namespace idmill::detail {
namespace {

// The last three: a no-break space, a narrow one, and Switzerland's apostrophe.
constexpr auto digit_separators =
    std::to_array<std::string_view>({",", ".", " ", "'", "_", "\u00a0", "\u202f", "\u2019"});

std::size_t skip_digits(std::string_view& rest) {
  const auto count =
      static_cast<std::size_t>(std::ranges::find_if_not(rest, is_ascii_digit) - rest.begin());
  rest.remove_prefix(count);
  return count;
}

bool skip_one_of(std::string_view& rest, std::string_view characters) {
  const bool found = !rest.empty() && characters.find(rest.front()) != std::string_view::npos;
  rest.remove_prefix(found ? 1 : 0);
  return found;
}

/// `rest` follows the first digits.
bool is_exponent(std::string_view rest) {
  const bool point = skip_one_of(rest, ".,") && skip_digits(rest) > 0;
  if (!skip_one_of(rest, "eE")) {
    return false;
  }
  // Otherwise it may as well be hex.
  const bool sign = skip_one_of(rest, "+-");
  const std::size_t digits = skip_digits(rest);
  return digits > 0 && digits <= (point || sign ? 3U : 2U) && rest.empty();
}

bool is_fraction(std::string_view rest) {
  return skip_one_of(rest, ".,") && skip_digits(rest) > 0 && rest.empty();
}

/// Groups of three, which in India follow groups of two, and perhaps a fraction.
bool is_grouping(std::string_view rest) {
  const std::span separators(digit_separators);
  const auto separator = std::ranges::find_if(
      separators, [&](std::string_view each) { return rest.starts_with(each); });
  std::size_t digits = 2;
  while (separator != separators.end() && rest.starts_with(*separator) &&
         (digits == 2 || digits == 3)) {
    rest.remove_prefix(separator->size());
    digits = skip_digits(rest);
  }
  return digits == 3 && (rest.empty() || is_fraction(rest));
}

}  // namespace

std::optional<NumberStyle> number_style(std::string_view text) {
  skip_one_of(text, "-+");
  const std::size_t leading = skip_digits(text);
  if (leading == 0) {
    return std::nullopt;
  }
  if (text.empty()) {
    return NumberStyle::plain;
  }
  if (leading <= 3 && is_exponent(text)) {
    return NumberStyle::with_exponent;
  }
  if (leading <= 3 && is_grouping(text)) {
    return NumberStyle::grouped;
  }
  return is_fraction(text) ? std::optional(NumberStyle::with_point) : std::nullopt;
}

std::optional<Failure> number_fault(std::string_view text) {
  constexpr std::array reasons{
      "",
      "a number with an exponent, as a spreadsheet writes a long id. Its last digits may be lost: "
      "export the column as text",
      "a number with separators between its digits; write the digits alone",
      "a number with a decimal point. An id has none, and one that was held as floating point may "
      "have lost its last digits"};
  const NumberStyle style = number_style(text).value_or(NumberStyle::plain);
  if (style == NumberStyle::plain) {
    return std::nullopt;
  }
  return Failure{Errc::invalid_character, reasons[static_cast<std::size_t>(style)],
                 text.find_first_not_of("0123456789", 1)};
}

}  // namespace idmill::detail
