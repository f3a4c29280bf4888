#pragma once

// What the lab measures, and how each figure is named and written.

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace idmill::db::lab {

enum class Figure {
  page_reads,
  page_writes,
  rows_per_second,
  table_bytes,
  index_bytes,
  leaf_fill,
  page_splits,
  wal_bytes,
  newest_page_reads,
  newest_seconds,
};

enum class Unit { count, bytes, share, seconds, ratio };

struct FigureInfo {
  Figure figure;
  /// As JSON spells it.
  std::string_view name;
  std::string_view heading;
  Unit unit;
};

inline constexpr std::array<FigureInfo, 10> all_figures{{
    {Figure::page_reads, "page_reads", "Page reads", Unit::count},
    {Figure::page_writes, "page_writes", "Page writes", Unit::count},
    {Figure::rows_per_second, "rows_per_second", "Rows/s", Unit::count},
    {Figure::table_bytes, "table_bytes", "Table", Unit::bytes},
    {Figure::index_bytes, "index_bytes", "Indexes", Unit::bytes},
    {Figure::leaf_fill, "leaf_fill", "Leaf fill", Unit::share},
    {Figure::page_splits, "page_splits", "Splits", Unit::count},
    {Figure::wal_bytes, "wal_bytes", "WAL", Unit::bytes},
    {Figure::newest_page_reads, "newest_page_reads", "Newest reads", Unit::count},
    {Figure::newest_seconds, "newest_seconds", "Newest time", Unit::seconds},
}};

constexpr const FigureInfo& info_of(Figure figure) noexcept {
  return all_figures[static_cast<std::size_t>(figure)];
}

/// A value for each figure that the engine gave.
class Figures {
 public:
  template <class Number>
  void set(Figure figure, Number value) noexcept {
    values_[static_cast<std::size_t>(figure)] = static_cast<double>(value);
  }
  std::optional<double> find(Figure figure) const noexcept {
    return values_[static_cast<std::size_t>(figure)];
  }
  /// 0 for a figure that is not there.
  double operator[](Figure figure) const noexcept { return find(figure).value_or(0); }

  /// How far each running total has risen.
  Figures since(const Figures& earlier) const noexcept;

 private:
  std::array<std::optional<double>, all_figures.size()> values_;
};

inline constexpr std::uint64_t mebibyte = std::uint64_t{1} << 20;

/// "1,234,567", "12.3 MiB", "73%", "4.1 ms" or "1.25".
std::string show(double value, Unit unit = Unit::count);

/// "-" for a figure that is not there, and for the indexes of a table that has none but itself.
std::string show(const Figures& figures, Figure figure);

}  // namespace idmill::db::lab
