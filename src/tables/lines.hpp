#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

namespace idmill::tables {

inline constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";

/// The offset of the first CR or LF. Looks in short steps, so that neither search runs far past the
/// other's find.
inline std::size_t find_line_end(std::string_view text) {
  constexpr std::size_t step = 256;
  for (std::size_t start = 0; start < text.size(); start += step) {
    const std::string_view part = text.substr(start, step);
    const std::size_t line_feed = part.find('\n');
    const std::size_t end = std::min(line_feed, part.substr(0, line_feed).find('\r'));
    if (end != std::string_view::npos) {
      return start + end;
    }
  }
  return std::string_view::npos;
}

struct Line {
  std::string_view text;
  /// With its end: LF, CRLF or CR.
  std::string_view raw;
};

/// Empty when more text could still change it.
inline std::optional<Line> first_line(std::string_view text, bool at_end) {
  const std::size_t end = std::min(find_line_end(text), text.size());
  const std::string_view rest = text.substr(end);
  if (!at_end && (rest.empty() || rest == "\r")) {
    return std::nullopt;
  }
  return Line{text.substr(0, end), text.substr(0, end + (rest.starts_with("\r\n") ? 2 : 1))};
}

inline std::uint64_t line_feeds_in(std::string_view text) {
  return static_cast<std::uint64_t>(std::ranges::count(text, '\n'));
}

inline std::string_view without_blanks(std::string_view text) {
  // find_first_not_of would call memchr for each character.
  const auto is_blank = [](char c) { return c == ' ' || c == '\t' || c == '\r' || c == '\n'; };
  while (!text.empty() && is_blank(text.front())) {
    text.remove_prefix(1);
  }
  while (!text.empty() && is_blank(text.back())) {
    text.remove_suffix(1);
  }
  return text;
}

}  // namespace idmill::tables
