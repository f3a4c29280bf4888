#include "db/lab/figures.hpp"

#include <fmt/format.h>

#include <cmath>

namespace idmill::db::lab {

Figures Figures::since(const Figures& earlier) const noexcept {
  Figures rise;
  for (const FigureInfo& info : all_figures) {
    if (const auto now = find(info.figure)) {
      rise.set(info.figure, *now - earlier[info.figure]);
    }
  }
  return rise;
}

std::string show(double value, Unit unit) {
  switch (unit) {
    case Unit::bytes:
      return value < mebibyte ? fmt::format("{:.0f} KiB", value / 1024)
                              : fmt::format("{:.1f} MiB", value / mebibyte);
    case Unit::share:
      return fmt::format("{:.0f}%", value * 100);
    case Unit::seconds:
      return fmt::format("{:.1f} ms", value * 1000);
    case Unit::ratio:
      return fmt::format("{:.2f}", value);
    case Unit::count:
      break;
  }
  return fmt::format("{}", fmt::group_digits(static_cast<std::uint64_t>(std::llround(value))));
}

std::string show(const Figures& figures, Figure figure) {
  const auto value = figures.find(figure);
  if (!value || (figure == Figure::index_bytes && *value == 0)) {
    return "-";
  }
  return show(*value, info_of(figure).unit);
}

}  // namespace idmill::db::lab
