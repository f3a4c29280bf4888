#pragma once

#include <chrono>
#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "core/utf8.hpp"

namespace idmill::app {

/// Text from users or databases goes through this on its way to standard output.
using detail::printable;

enum class Colour {
  bold = 1,
  dim = 2,
  red = 31,
  green = 32,
  yellow = 33,
  blue = 34,
  magenta = 35,
  cyan = 36
};

/// Coloured when standard output is a terminal and NO_COLOR is not set; otherwise as it is.
std::string paint(std::string_view text, Colour colour);

/// Code points, less those of colours.
std::size_t display_width(std::string_view text);

/// Breaks text at spaces into lines of at most `width`, each with its indent and a line feed.
std::string wrap(std::string_view text, std::size_t indent = 0, std::size_t width = 100);

/// Aligns rows in columns, one line each. `alignment` has 'r' for each column that is set right.
std::string table(const std::vector<std::vector<std::string>>& rows,
                  std::string_view alignment = {});

/// A bar on standard error, drawn only on a terminal and erased when it ends.
class ProgressBar {
 public:
  ProgressBar();
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar();

  void show(std::string_view label, double fraction);
  void erase() noexcept;

 private:
  bool enabled_;
  bool drawn_ = false;
  std::chrono::steady_clock::time_point next_draw_;
};

}  // namespace idmill::app
