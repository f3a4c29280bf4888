#pragma once

// How a CSV file was saved, as its first rows show.

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace idmill::tables {

/// What the user says of a file. The rest is detected.
struct TableHints {
  std::optional<char> separator;
  /// From 1, or 0 for a file with no header.
  std::optional<std::uint64_t> header_line;
  /// Columns that the header should have.
  std::vector<std::string> names;
};

struct CsvShape {
  std::optional<char> separator;
  /// 0 when there is no header.
  std::uint64_t header_line = 0;
  /// The lines before it, but for the header, are titles.
  std::uint64_t first_row_line = 1;
  /// The usual number of fields.
  std::size_t width = 1;
};

CsvShape detect_csv_shape(std::string_view start, bool at_end, const TableHints& hints);

/// A ruled line or a count of rows, as a database's client prints around a result. Also a
/// comment, and the bracket of an array.
bool is_decoration(std::span<const std::string_view> fields);

}  // namespace idmill::tables
