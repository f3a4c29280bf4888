#include "text/trim.hpp"

#include <array>
#include <utility>

namespace idmill::detail {
namespace {

// The last three come with text copied from a page: no-break space, zero-width space, and BOM.
constexpr auto spaces_around_id =
    std::to_array<std::string_view>({" ", "\t", "\r", "\n", "\u00a0", "\u200b", "\ufeff"});

constexpr auto quotes_around_id = std::to_array<std::pair<std::string_view, std::string_view>>(
    {{"\"", "\""}, {"'", "'"}, {"`", "`"}, {"“", "”"}, {"‘", "’"}});

std::string_view without_spaces(std::string_view text) {
  for (std::size_t before = 0; before != text.size();) {
    before = text.size();
    for (const std::string_view space : spaces_around_id) {
      text.remove_prefix(text.starts_with(space) ? space.size() : 0);
      text.remove_suffix(text.ends_with(space) ? space.size() : 0);
    }
  }
  return text;
}

bool is_plain_edge(char c) { return c >= '0' && c <= 'z' && c != '`'; }

}  // namespace

std::string_view trim_id(std::string_view text) noexcept {
  if (text.empty() || (is_plain_edge(text.front()) && is_plain_edge(text.back()))) {
    return text;
  }
  text = without_spaces(text);
  for (const auto& [opening, closing] : quotes_around_id) {
    const std::size_t both = opening.size() + closing.size();
    if (text.size() >= both && text.starts_with(opening) && text.ends_with(closing)) {
      return without_spaces(text.substr(opening.size(), text.size() - both));
    }
  }
  return text;
}

}  // namespace idmill::detail
