#pragma once

// Charts as SVG. Their colours are legible on white and on black, so they need no style sheet.

#include <span>
#include <string>
#include <string_view>

#include "db/lab/report.hpp"

namespace idmill::db::lab {

/// Text as it must stand in HTML or SVG.
std::string escape_markup(std::string_view text);

struct Look {
  std::string_view colour;
  std::string_view label;
};

Look look_of(Behaviour behaviour);

/// A bar for each key. Figures after the first are stacked on it in a fainter shade. This one is
/// HTML for the report's style sheet, so that its text keeps its size on a narrow screen.
std::string bar_chart(const Report& report, std::span<const Figure> figures);

/// The page reads as a picture of its own, with a title, the conditions and a legend.
std::string page_reads_picture(const Report& report);

/// A small chart of one value for each step, on a scale from 0 to `top`.
std::string growth_chart(std::span<const double> values, double top, std::string_view colour,
                         std::string_view title);

/// A dot for each sampled row: across is its arrival, up its place in the index.
std::string places_chart(std::span<const double> places, std::string_view colour,
                         std::string_view title);

}  // namespace idmill::db::lab
