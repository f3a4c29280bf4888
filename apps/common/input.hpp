#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "common/command.hpp"

namespace idmill::app {

inline constexpr std::size_t max_line_size = std::size_t{1} << 20;

/// --encoding NAME, for every command that reads text.
Option encoding_option();

/// The bytes of a file, or of standard input when the path is "-". Given an encoding, they are
/// converted from it to UTF-8. Failures throw, and name the file.
class Source {
 public:
  Source(const std::string& path, const std::optional<std::string>& encoding);
  Source(const Source&) = delete;
  Source& operator=(const Source&) = delete;
  ~Source();

  /// Returns as soon as it has some bytes, and 0 at the end. `buffer` holds at least 16.
  std::size_t read(std::span<char> buffer);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

/// Lines without their ends (LF, CRLF or CR) or a leading byte-order mark. A line longer than
/// `max_line_size` throws.
class LineReader {
 public:
  LineReader(const std::string& path, const std::optional<std::string>& encoding);

  /// The view lasts until the next call. Inline, which keeps the optional in registers.
  std::optional<std::string_view> next() {
    const std::string_view line = read_line();
    return line.data() == nullptr ? std::nullopt : std::optional(line);
  }

  /// The number of the line last returned, from 1.
  std::size_t line_number() const noexcept { return line_number_; }

 private:
  /// A null view at the end.
  std::string_view read_line();
  bool refill();

  Source source_;
  std::vector<char> buffer_;
  std::size_t begin_ = 0;
  std::size_t end_ = 0;
  std::size_t line_number_ = 0;
  bool after_carriage_return_ = false;
  bool at_end_ = false;
};

}  // namespace idmill::app
