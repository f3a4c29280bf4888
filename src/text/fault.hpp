#pragma once

// The failures that every form's reader reports in the same words.

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "core/utf8.hpp"
#include "idmill/error.hpp"

namespace idmill::detail {

inline Failure expected_at(std::string_view text, std::size_t offset, std::string_view wanted) {
  const bool cut_short = offset >= text.size();
  return {cut_short ? Errc::invalid_length : Errc::invalid_character,
          (cut_short ? "too short: expected " : "expected ") + std::string(wanted) + ", found " +
              describe_character(text, offset),
          offset};
}

inline Failure too_long_at(std::string_view text, std::size_t offset) {
  return {Errc::invalid_length,
          "too long: expected the end, found " + describe_character(text, offset), offset};
}

/// A null byte cannot be seen, and makes an id's length look wrong.
inline std::optional<Failure> null_fault(std::string_view text) {
  const std::size_t at = text.find('\0');
  if (at == std::string_view::npos) {
    return std::nullopt;
  }
  return Failure{Errc::invalid_character,
                 "a NUL byte, as in a padded binary column, raw bytes or UTF-16 text", at};
}

inline Failure too_large_at(std::size_t offset) {
  return {Errc::value_too_large, describe(Errc::value_too_large), offset};
}

}  // namespace idmill::detail
