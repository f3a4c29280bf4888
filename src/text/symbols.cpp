#include "text/symbols.hpp"

#include <algorithm>
#include <utility>

#include "idmill/detail/scalar_text.hpp"

namespace idmill::detail {

SymbolCounts count_symbols(std::string_view text) noexcept {
  SymbolCounts counts;
  for (const char c : text) {
    if (is_ascii_digit(c)) {
      ++counts.digits;
    } else if (is_ascii_upper(c)) {
      ++counts.upper;
    } else if (is_ascii_lower(c)) {
      ++counts.lower;
    } else if (is_url_symbol(c)) {
      ++counts.marks;
    } else {
      ++counts.others;
    }
    counts.hex += hex_value(c) >= 0 ? 1U : 0U;
  }
  return counts;
}

bool is_integer_key(std::string_view text) noexcept {
  if (text.starts_with('-')) {
    text.remove_prefix(1);
  }
  return !text.empty() && text.size() <= 20 && std::ranges::all_of(text, is_ascii_digit);
}

bool looks_random(std::string_view text) noexcept {
  const auto class_of = [](char c) { return std::pair(is_ascii_digit(c), is_ascii_upper(c)); };
  std::size_t changes = 0;
  for (std::size_t i = 1; i < text.size(); ++i) {
    changes += class_of(text[i]) != class_of(text[i - 1]) ? 1U : 0U;
  }
  const SymbolCounts counts = count_symbols(text);
  const auto both_capitals = [](char a, char b) { return is_ascii_upper(a) && is_ascii_upper(b); };
  const bool camel_case =
      counts.digits == 0 && std::ranges::adjacent_find(text, both_capitals) == text.end();
  return !camel_case && changes * 5 >= text.size() && changes >= 3 &&
         (counts.mixed_case() || counts.marks == 0);
}

}  // namespace idmill::detail
