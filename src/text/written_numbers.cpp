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

std::optional<Failure> number_fault(std::string_view text) {
  std::string_view rest = text;
  skip_one_of(rest, "-+");
  const std::size_t leading = skip_digits(rest);
  if (leading == 0 || rest.empty()) {
    return std::nullopt;
  }
  const auto fault = [&](const char* reason) {
    return Failure{Errc::invalid_character, reason, text.size() - rest.size()};
  };
  if (leading <= 3 && is_exponent(rest)) {
    return fault(
        "a number with an exponent, as a spreadsheet writes a long id. Its last digits may be "
        "lost: export the column as text");
  }
  if (leading <= 3 && is_grouping(rest)) {
    return fault("a number with separators between its digits; write the digits alone");
  }
  if (is_fraction(rest)) {
    return fault(
        "a number with a decimal point. An id has none, and one that was held as floating point "
        "may have lost its last digits");
  }
  return std::nullopt;
}

}  // namespace idmill::detail
