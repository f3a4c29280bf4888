#pragma once

// Canonical text in the caller's buffers, one id at a time or many.

#include <charconv>
#include <cstddef>
#include <span>
#include <string_view>

#include "idmill/error.hpp"
#include "idmill/ulid.hpp"
#include "idmill/uuid.hpp"

namespace idmill {

struct ParseResult {
  /// Past the id, or at the byte at fault.
  const char* ptr = nullptr;
  Errc ec = Errc::ok;

  constexpr explicit operator bool() const noexcept { return ec == Errc::ok; }
};

/// Writes no terminator. Gives std::errc::value_too_large, and writes nothing, if room is short.
std::to_chars_result to_chars(char* first, char* last, const Uuid& id) noexcept;
std::to_chars_result to_chars(char* first, char* last, const Ulid& id) noexcept;

/// Reads the id that the text starts with, as std::from_chars does: what follows is the caller's to
/// check. A failure leaves `id` as it was.
ParseResult from_chars(const char* first, const char* last, Uuid& id) noexcept;
ParseResult from_chars(const char* first, const char* last, Ulid& id) noexcept;

/// Record i starts at text[i * stride], and the bytes between records are left alone. Throws
/// std::invalid_argument unless stride >= text_size and the text has room for every record.
void format_many(std::span<const Uuid> ids, std::span<char> text, std::size_t stride);
void format_many(std::span<const Ulid> ids, std::span<char> text, std::size_t stride);

/// Returns the number of records before the first bad one. Throws as `format_many` does.
std::size_t parse_many(std::string_view text, std::size_t stride, std::span<Uuid> ids);
std::size_t parse_many(std::string_view text, std::size_t stride, std::span<Ulid> ids);

/// The instruction set whose text routines are in use, such as "avx2".
std::string_view kernel_name() noexcept;

}  // namespace idmill
