#include "tables/csv_record.hpp"

#include <algorithm>

#include "tables/lines.hpp"
#include "tables/row.hpp"

namespace idmill::tables {
namespace {

void add_csv_field(Record& record, std::string_view text) {
  if (record.fields.size() <= max_columns) {
    record.fields.push_back(text);
  }
}

/// Reads RFC 4180's fields, with any separator, and with quotes in the wrong places. A function
/// that takes a field returns the offset of its end.
class CsvFields {
 public:
  CsvFields(std::string_view text, Record& record) : text_(text), record_(record) {}

  /// Returns the size of the record, without its line end.
  std::size_t read() {
    std::size_t end = take_field(0);
    while (end < text_.size() && text_[end] == record_.separator) {
      end = take_field(end + 1);
    }
    return end;
  }

 private:
  static constexpr std::size_t none = std::string_view::npos;

  bool is_quote(std::size_t at) const { return at < text_.size() && text_[at] == '"'; }

  bool ends_line(std::size_t at) const {
    return at == text_.size() || text_[at] == '\r' || text_[at] == '\n';
  }

  bool ends_field(std::size_t at) const { return ends_line(at) || text_[at] == record_.separator; }

  /// The first quote that is not doubled, from the quote `at` on.
  std::size_t past_doubled_quotes(std::size_t at) const {
    while (at != none && is_quote(at + 1)) {
      at = text_.find('"', at + 2);
    }
    return at;
  }

  /// The last quote of "a \"b\" c". It must be on the same line, or one stray quote would swallow
  /// the rows after it.
  std::size_t loosely_closing_quote(std::size_t open) const {
    for (std::size_t at = open + 1; !ends_line(at); ++at) {
      if (is_quote(at) && ends_field(at + 1)) {
        return at;
      }
    }
    return none;
  }

  std::size_t take_field(std::size_t start) {
    using enum Record::Quotes;
    if (!is_quote(start)) {
      return take_as_it_is(start, sound);
    }
    std::size_t close = text_.find('"', start + 1);
    // Most quoted fields hold no quote.
    if (close != none && ends_field(close + 1)) {
      add_csv_field(record_, text_.substr(start + 1, close - start - 1));
      return close + 1;
    }
    close = past_doubled_quotes(close);
    if (close == none) {
      return take_as_it_is(start, unclosed);
    }
    if (!ends_field(close + 1)) {
      close = record_.quotes == sound ? loosely_closing_quote(start) : none;
    }
    return close == none ? take_as_it_is(start, literal) : take_quoted(start, close);
  }

  std::size_t take_as_it_is(std::size_t start, Record::Quotes quotes) {
    std::size_t end = start;
    while (!ends_field(end)) {
      ++end;
    }
    record_.quotes = std::max(record_.quotes, quotes);
    add_csv_field(record_, text_.substr(start, end - start));
    return end;
  }

  std::size_t take_quoted(std::size_t open, std::size_t close) {
    std::string_view field = text_.substr(open + 1, close - open - 1);
    if (field.find("\"\"") != none && record_.fields.size() <= max_columns) {
      std::string& single = record_.unescaped.emplace_back();
      for (std::size_t at = 0; (at = field.find("\"\"")) != none;) {
        single += field.substr(0, at + 1);
        field.remove_prefix(at + 2);
      }
      field = single += field;
    }
    add_csv_field(record_, field);
    return close + 1;
  }

  std::string_view text_;
  Record& record_;
};

}  // namespace

bool Record::read(std::string_view text, bool at_end) {
  std::optional<Line> line = first_line(text, at_end);
  if (!line) {
    return false;
  }
  fields.clear();
  unescaped.clear();
  quotes = Quotes::sound;
  lines = 1;
  // Most rows have no quote, and a search for the next separator is the faster.
  if (std::string_view rest = line->text; rest.find('"') == std::string_view::npos) {
    for (std::size_t end = 0; end != std::string_view::npos; rest.remove_prefix(end + 1)) {
      end = rest.find(separator);
      add_csv_field(*this, rest.substr(0, end));
    }
    raw = line->raw;
    return true;
  }
  const std::size_t size = CsvFields(text, *this).read();
  std::size_t taken = line->raw.size();
  for (; taken <= size && taken < text.size() && line; ++lines) {
    line = first_line(text.substr(taken), at_end);
    taken += line ? line->raw.size() : 0;
  }
  raw = text.substr(0, taken);
  return at_end || (line && taken > size && quotes != Quotes::unclosed);
}

std::string csv_field(std::string_view text) {
  if (text.find_first_of(",;|\t\"\r\n") == std::string_view::npos) {
    return std::string(text);
  }
  std::string field = "\"";
  for (const char c : text) {
    field.append(c == '"' ? 2 : 1, c);
  }
  return field + '"';
}

}  // namespace idmill::tables
