#include "analysis/find/tokens.hpp"

#include <algorithm>

#include "idmill/detail/scalar_text.hpp"

namespace idmill::detail {
namespace {

bool ends_with_colour_code(std::string_view before) noexcept {
  if (!before.ends_with('m')) {
    return false;
  }
  before = before.substr(before.size() - std::min(before.size(), longest_colour_code));
  before.remove_suffix(1);
  while (!before.empty() && (is_ascii_digit(before.back()) || before.back() == ';')) {
    before.remove_suffix(1);
  }
  return before.ends_with("\x1b[");
}

/// Whether these are the hex digits of an escaped character that ends a token.
bool escapes_separator(std::string_view digits) noexcept {
  int code = 0;
  for (const char digit : digits) {
    const int value = hex_value(digit);
    if (value < 0) {
      return false;
    }
    code = code * 16 + value;
  }
  return code > 0x7f || !is_word_byte(static_cast<char>(code));
}

}  // namespace

bool follows_escape(std::string_view text, std::size_t at) noexcept {
  const char last = text[at - 1];
  if (at >= 2 && text[at - 2] == '\\') {
    return last == 'n' || last == 'r' || last == 't';
  }
  if (at >= 3 && text[at - 3] == '%') {
    return escapes_separator(text.substr(at - 2, 2));
  }
  if (at >= 6 && text[at - 6] == '\\' && text[at - 5] == 'u') {
    return escapes_separator(text.substr(at - 4, 4));
  }
  return last == 'm' && ends_with_colour_code(text.substr(0, at));
}

}  // namespace idmill::detail
