#include "tables/row.hpp"

#include <algorithm>

namespace idmill::tables {

std::size_t RowParser::add_column(ColumnName column) {
  if (schema_.columns.size() == max_columns) {
    refuse("there are more columns than the limit of 16,384");
  } else {
    schema_.columns.push_back(std::move(column));
  }
  return schema_.columns.size() - 1;
}

void RowParser::emit(std::string_view raw, std::uint64_t lines) {
  const auto is_too_long = [](const Cell& cell) { return cell.text.size() > max_field_size; };
  if (raw.size() > max_row_size) {
    refuse(row_too_long);
  } else if (raw.size() > max_field_size && std::ranges::any_of(row_.cells, is_too_long)) {
    refuse("a field is longer than the limit of 4 MiB");
  }
  if (!failure_) {
    row_.raw = raw;
    sink_(row_);
  }
  row_.line += lines;
  row_.role = Row::Role::data;
  row_.cells.clear();
  row_.fault = {};
}

}  // namespace idmill::tables
