#include <algorithm>
#include <utility>

#include "tables/csv_record.hpp"
#include "tables/lines.hpp"
#include "tables/parsers.hpp"
#include "text/trim.hpp"

namespace idmill::tables {
namespace {

bool is_empty_field(std::string_view field) { return without_blanks(field).empty(); }

class CsvParser : public RowParser {
 public:
  CsvParser(const CsvShape& shape, Schema& schema, RowSink sink)
      : RowParser(schema, std::move(sink)), shape_(shape), record_(shape.separator) {
    for (std::size_t i = 0; shape.header_line == 0 && i < shape.width; ++i) {
      add_column({"", i});
    }
  }

  std::size_t read(std::string_view text, bool at_end) override {
    if (!record_.read(text, at_end)) {
      return 0;
    }
    row().role = role_of(record_);
    if (line() == shape_.header_line) {
      take_header(record_);
    } else if (row().role == Row::Role::data) {
      const std::size_t count = std::min(record_.fields.size(), schema().columns.size());
      row().cells.resize(count);
      for (std::size_t i = 0; i < count; ++i) {
        row().cells[i] = {i, record_.fields[i]};
      }
      row().fault = fault_of(record_);
    }
    emit(record_.raw, record_.lines);
    return record_.raw.size();
  }

 private:
  Row::Role role_of(const Record& record) {
    using enum Row::Role;
    if (line() == shape_.header_line || record.raw == header_) {
      return header;
    }
    const bool before_rows = line() < shape_.first_row_line;
    if (std::ranges::all_of(record.fields, is_empty_field)) {
      if (record.fields.size() > 1) {
        return before_rows ? blank : hollow;
      }
      // A file of one column writes an empty value as "".
      return is_empty_field(record.raw) ? blank : data;
    }
    return before_rows || is_decoration(record.fields) ? other : data;
  }

  void take_header(const Record& record) {
    header_ = record.raw;
    for (std::size_t i = 0; i < record.fields.size(); ++i) {
      add_column({std::string(detail::trim_id(record.fields[i])), i});
    }
  }

  std::string_view fault_of(const Record& record) {
    const std::size_t width = schema().columns.size();
    const auto& fields = record.fields;
    if (record.quotes == Record::Quotes::unclosed ||
        (record.quotes == Record::Quotes::literal && fields.size() != width)) {
      return "a quote is not closed";
    }
    if (fields.size() > width &&
        !std::ranges::all_of(std::span(fields).subspan(width), is_empty_field)) {
      return "there are more fields than columns";
    }
    // Some programs drop the empty fields at a row's end, but they do end the line.
    const bool ended = record.raw.ends_with('\n') || record.raw.ends_with('\r');
    return fields.size() < std::min(width, shape_.width) && !ended ? "the file ends within a row"
                                                                   : "";
  }

  CsvShape shape_;
  Record record_;
  std::string header_;
};

}  // namespace

std::unique_ptr<RowParser> csv_parser_for(const CsvShape& shape, Schema& schema, RowSink sink) {
  schema.separator = shape.separator;
  return std::make_unique<CsvParser>(shape, schema, std::move(sink));
}

}  // namespace idmill::tables
