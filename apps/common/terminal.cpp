#include "common/terminal.hpp"

#include <algorithm>
#include <cstdio>
#include <cstdlib>

#include "platform/program/program.hpp"

namespace idmill::app {
namespace {

bool wants_colour() {
  const char* no_colour = std::getenv("NO_COLOR");
  return platform::is_terminal(platform::Stream::output) &&
         (no_colour == nullptr || *no_colour == '\0');
}

}  // namespace

std::string paint(std::string_view text, Colour colour) {
  static const bool enabled = wants_colour();
  if (!enabled) {
    return std::string(text);
  }
  return "\x1b[" + std::to_string(static_cast<int>(colour)) + 'm' + std::string(text) + "\x1b[0m";
}

std::size_t display_width(std::string_view text) {
  std::size_t width = 0;
  while (true) {
    const std::size_t escape = text.find('\x1b');
    width += detail::count_code_points(text.substr(0, escape));
    const std::size_t end = text.find('m', escape);
    if (end == std::string_view::npos) {
      return width;
    }
    text.remove_prefix(end + 1);
  }
}

std::string wrap(std::string_view text, std::size_t indent, std::size_t width) {
  std::string lines;
  std::size_t column = 0;
  while (!text.empty()) {
    const std::string_view word = text.substr(0, text.find_first_of(" \n"));
    if (column != 0 && column + 1 + display_width(word) > width) {
      lines += '\n';
      column = 0;
    }
    const std::size_t gap = column == 0 ? indent : 1;
    if (!word.empty()) {
      lines.append(gap, ' ').append(word);
      column += gap + display_width(word);
    }
    if (text.substr(word.size()).starts_with('\n')) {
      lines += '\n';
      column = 0;
    }
    text.remove_prefix(std::min(word.size() + 1, text.size()));
  }
  return column == 0 ? lines : lines + '\n';
}

std::string table(const std::vector<std::vector<std::string>>& rows, std::string_view alignment) {
  std::vector<std::size_t> widths;
  for (const auto& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (std::size_t i = 0; i < row.size(); ++i) {
      widths[i] = std::max(widths[i], display_width(row[i]));
    }
  }
  std::string lines;
  for (const auto& row : rows) {
    std::string line;
    for (std::size_t i = 0; i < row.size(); ++i) {
      const std::string padding(widths[i] - display_width(row[i]), ' ');
      const bool right = i < alignment.size() && alignment[i] == 'r';
      line += (right ? padding + row[i] : row[i] + padding) + "  ";
    }
    lines += line.substr(0, line.find_last_not_of(' ') + 1) + '\n';
  }
  return lines;
}

ProgressBar::ProgressBar() : enabled_(platform::is_terminal(platform::Stream::error)) {}

ProgressBar::~ProgressBar() { erase(); }

void ProgressBar::show(std::string_view label, double fraction) {
  const auto now = std::chrono::steady_clock::now();
  if (!enabled_ || now < next_draw_) {
    return;
  }
  next_draw_ = now + std::chrono::milliseconds(100);
  constexpr int cells = 24;
  const int percent = fraction > 0 ? static_cast<int>(std::min(fraction, 1.0) * 100) : 0;
  std::string bar;
  for (int cell = 0; cell < cells; ++cell) {
    bar += cell < percent * cells / 100 ? "█" : "░";
  }
  // Wrapping is off while it draws, as a wrapped line could not be drawn over.
  std::fprintf(stderr, "\r\x1b[?7l%s %3d%% %s\x1b[K\x1b[?7h", bar.c_str(), percent,
               printable(label).c_str());
  drawn_ = true;
}

void ProgressBar::erase() noexcept {
  if (drawn_) {
    std::fputs("\r\x1b[K", stderr);
    drawn_ = false;
  }
}

}  // namespace idmill::app
