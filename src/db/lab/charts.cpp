#include "db/lab/charts.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace idmill::db::lab {
namespace {

constexpr std::string_view ink = "#767d86";

constexpr std::array<Look, 3> looks{{
    {"#2b8acb", "inserts stay in the cache"},
    {"#e0682b", "inserts miss the cache"},
    {"#959da5", "too small to tell"},
}};

constexpr double bar_pitch = 24;
constexpr double name_width = 150;
constexpr double value_width = 80;

constexpr double small_width = 200;
constexpr double small_height = 52;
constexpr double small_margin = 3;

std::string svg(double width, double height, std::string_view title, std::string_view body) {
  return fmt::format(
      R"(<svg xmlns="http://www.w3.org/2000/svg" width="{0}" height="{1}" viewBox="0 0 {0} {1}" )"
      R"(role="img" font-family="system-ui, sans-serif" font-size="13" fill="{2}">)"
      "\n<title>{3}</title>\n{4}</svg>\n",
      width, height, ink, escape_markup(title), body);
}

std::string label(double x, double y, std::string_view text, std::string_view attributes = {}) {
  return fmt::format("<text x=\"{:.1f}\" y=\"{:.1f}\"{}>{}</text>\n", x, y, attributes,
                     escape_markup(text));
}

std::string box(double x, double y, double width, std::string_view colour) {
  return fmt::format(R"(<rect x="{:.1f}" y="{:.1f}" width="{:.1f}" height="14" fill="{}"/>)", x, y,
                     width, colour);
}

std::string page_read_bars(const Report& report, double width, double y) {
  const double scale =
      (width - name_width - value_width) / full_scale(report, std::array{Figure::page_reads});
  std::string body;
  for (const Trial& trial : report.trials) {
    const double reads = trial.figures[Figure::page_reads];
    // A stub keeps the colour of a key that costs nothing in sight.
    const double length = std::max(reads * scale, 2.0);
    body += label(name_width - 10, y + 16, marked_name(*trial.key), R"( text-anchor="end")") +
            box(name_width, y + 5, length, look_of(behaviour_of(report, trial)).colour) +
            label(name_width + length + 6, y + 16, show(reads));
    y += bar_pitch;
  }
  return body;
}

/// From 0 to 1 on each axis to a place in a small chart.
std::pair<double, double> small_point(std::size_t index, std::size_t count, double height) {
  const double across = count > 1 ? static_cast<double>(index) / static_cast<double>(count - 1) : 1;
  return {small_margin + across * (small_width - 2 * small_margin),
          small_margin + (1 - height) * (small_height - 2 * small_margin)};
}

}  // namespace

std::string escape_markup(std::string_view text) {
  std::string escaped;
  for (const char c : text) {
    if (std::string_view("&<>\"'").find(c) == std::string_view::npos) {
      escaped += c;
    } else {
      escaped += fmt::format("&#{};", static_cast<int>(c));
    }
  }
  return escaped;
}

Look look_of(Behaviour behaviour) { return looks[static_cast<std::size_t>(behaviour)]; }

std::string bar_chart(const Report& report, std::span<const Figure> figures) {
  const double full = full_scale(report, figures);
  std::string html = "<dl class=\"bars\">\n";
  for (const Trial& trial : report.trials) {
    html += fmt::format("<dt>{}</dt><dd>", escape_markup(marked_name(*trial.key)));
    double sum = 0;
    for (const Figure figure : figures) {
      html +=
          fmt::format(R"(<i style="--share: {:.4f}; background: {}"></i>)",
                      trial.figures[figure] / full, look_of(behaviour_of(report, trial)).colour);
      sum += trial.figures[figure];
    }
    html += fmt::format("<span>{}</span></dd>\n", show(sum, info_of(figures.front()).unit));
  }
  return html + "</dl>";
}

std::string page_reads_picture(const Report& report) {
  constexpr double width = 720;
  constexpr std::string_view title = "Pages read to insert the same rows under each key";
  std::string body = label(0, 18, title, R"( font-size="17" font-weight="600")") +
                     label(0, 40, conditions(report)) + page_read_bars(report, width, 54);
  double y = 54 + bar_pitch * static_cast<double>(report.trials.size()) + 12;
  double x = name_width;
  for (const Behaviour behaviour : behaviours_seen(report)) {
    const Look look = look_of(behaviour);
    body += box(x, y, 14, look.colour) + label(x + 20, y + 11.5, look.label);
    x += 200;
  }
  if (any_emulated(report)) {
    y += 24;
    body += label(name_width, y + 11.5, emulation_footnote);
  }
  return svg(width, y + 20, title, body);
}

std::string growth_chart(std::span<const double> values, double top, std::string_view colour,
                         std::string_view title) {
  std::string points;
  for (std::size_t i = 0; i < values.size(); ++i) {
    const auto [x, y] = small_point(i, values.size(), values[i] / top);
    points += fmt::format("{:.1f},{:.1f} ", x, y);
  }
  const double floor = small_height - small_margin;
  return svg(small_width, small_height, title,
             fmt::format(R"(<polygon points="{0}{2},{4} {3},{4}" fill="{1}" opacity="0.18"/>)"
                         R"(<polyline points="{0}" fill="none" stroke="{1}" stroke-width="1.8"/>)",
                         points, colour, small_width - small_margin, small_margin, floor));
}

std::string places_chart(std::span<const double> places, std::string_view colour,
                         std::string_view title) {
  std::string dots;
  for (std::size_t i = 0; i < places.size(); ++i) {
    const auto [x, y] = small_point(i, places.size(), places[i]);
    dots += fmt::format("M{:.1f} {:.1f}h0", x, y);
  }
  return svg(small_width, small_height, title,
             fmt::format(R"(<path d="{}" stroke="{}" stroke-width="2.2" stroke-linecap="round"/>)",
                         dots, colour));
}

}  // namespace idmill::db::lab
