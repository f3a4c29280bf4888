#include "analysis/scan/line_tally.hpp"

#include <cstddef>

#include "core/utf8.hpp"

namespace idmill::detail {

void LineTally::keep(std::uint64_t line, std::string_view text) {
  constexpr std::size_t longest_example = 64;
  if (lines_.empty()) {
    example_ = printable(text.substr(0, longest_example));
    example_ += text.size() > longest_example ? "…" : "";
  }
  if (lines_.empty() || lines_.back() != line) {
    lines_.push_back(line);
  }
}

std::string LineTally::where() const {
  const bool has_more = count_ > lines_kept;
  std::string text = lines_.size() == 1 ? "on line " : "on lines ";
  for (std::size_t i = 0; i < lines_.size(); ++i) {
    if (i > 0) {
      text += i + 1 == lines_.size() && !has_more ? " and " : ", ";
    }
    text += std::to_string(lines_[i]);
  }
  text += has_more ? " and later" : "";
  return example_.empty() ? text : text + ", such as " + example_;
}

}  // namespace idmill::detail
