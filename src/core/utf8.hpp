#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace idmill::detail {

/// The bytes in the code point that `text` starts with, or 0 where it is not well-formed UTF-8.
std::size_t code_point_size(std::string_view text) noexcept;

std::size_t count_code_points(std::string_view text) noexcept;

/// Well-formed, and without null characters.
bool is_utf8_text(std::string_view text) noexcept;

/// The text with control characters, direction marks and malformed bytes written as \xNN, so that
/// it cannot act on a terminal.
std::string printable(std::string_view text);

/// Names the character at `offset` for a message: 'x', or "the end".
std::string describe_character(std::string_view text, std::size_t offset);

}  // namespace idmill::detail
