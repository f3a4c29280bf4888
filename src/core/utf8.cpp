#include "core/utf8.hpp"

#include <algorithm>
#include <array>

#include "idmill/detail/scalar_text.hpp"

namespace idmill::detail {
namespace {

struct CodePoint {
  char32_t value = 0;
  std::size_t size = 0;
};

CodePoint first_code_point(std::string_view text) noexcept {
  if (text.empty()) {
    return {};
  }
  const auto lead = static_cast<unsigned char>(text[0]);
  const auto size = static_cast<std::size_t>(std::countl_one(lead));
  if (size == 0) {
    return {lead, 1};
  }
  if (size == 1 || size > 4 || size > text.size()) {
    return {};
  }
  char32_t value = lead & (0x7fU >> size);
  for (const char next : text.substr(1, size - 1)) {
    const auto byte = static_cast<unsigned char>(next);
    if ((byte & 0xc0U) != 0x80) {
      return {};
    }
    value = (value << 6) | (byte & 0x3fU);
  }
  constexpr std::array<char32_t, 5> least_of_size{0, 0, 0x80, 0x800, 0x1'0000};
  const bool surrogate = value >= 0xd800 && value <= 0xdfff;
  if (value < least_of_size[size] || value > 0x10'ffff || surrogate) {
    return {};
  }
  return {value, size};
}

bool is_invisible(char32_t c) noexcept {
  const bool control = c < 0x20 || (c >= 0x7f && c <= 0x9f);
  const bool direction_or_width = (c >= 0x200b && c <= 0x200f) || (c >= 0x2028 && c <= 0x202e) ||
                                  (c >= 0x2066 && c <= 0x2069) || c == 0xfeff;
  return control || direction_or_width;
}

}  // namespace

std::size_t code_point_size(std::string_view text) noexcept { return first_code_point(text).size; }

std::size_t count_code_points(std::string_view text) noexcept {
  return static_cast<std::size_t>(std::count_if(text.begin(), text.end(), [](char c) {
    return (static_cast<unsigned char>(c) & 0xc0U) != 0x80;
  }));
}

bool is_utf8_text(std::string_view text) noexcept {
  while (!text.empty()) {
    const CodePoint point = first_code_point(text);
    if (point.value == 0) {
      return false;
    }
    text.remove_prefix(point.size);
  }
  return true;
}

std::string printable(std::string_view text) {
  std::string shown;
  shown.reserve(text.size());
  while (!text.empty()) {
    const CodePoint point = first_code_point(text);
    const std::string_view bytes = text.substr(0, std::max<std::size_t>(point.size, 1));
    text.remove_prefix(bytes.size());
    if (point.size != 0 && !is_invisible(point.value)) {
      shown += bytes;
      continue;
    }
    for (const char c : bytes) {
      const auto byte = static_cast<unsigned char>(c);
      shown += {'\\', 'x', hex_digits[byte >> 4U], hex_digits[byte & 0xfU]};
    }
  }
  return shown;
}

std::string describe_character(std::string_view text, std::size_t offset) {
  if (offset >= text.size()) {
    return "the end";
  }
  text.remove_prefix(offset);
  return "'" + printable(text.substr(0, std::max<std::size_t>(code_point_size(text), 1))) + "'";
}

}  // namespace idmill::detail
