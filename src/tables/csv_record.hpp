#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace idmill::tables {

/// The fields of one row of CSV.
struct Record {
  /// With `literal` or `unclosed`, a quote opened a field and did not close it. It was then taken
  /// for an ordinary character.
  enum class Quotes { sound, literal, unclosed };

  /// A file of one column is cut at null characters, which no text has.
  explicit Record(std::optional<char> at) : separator(at.value_or('\0')) {}

  /// Becomes the record that `text` starts with. Returns false when that needs more text.
  bool read(std::string_view text, bool at_end);

  char separator;
  /// With its line end.
  std::string_view raw;
  std::uint64_t lines = 1;
  /// Views into the text, or into `unescaped`.
  std::vector<std::string_view> fields;
  std::deque<std::string> unescaped;
  Quotes quotes = Quotes::sound;
};

/// The text as a field, in quotes if it needs them.
std::string csv_field(std::string_view text);

}  // namespace idmill::tables
