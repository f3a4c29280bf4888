#pragma once

// Canonical text in the caller's buffers, one id at a time or many.

#include <charconv>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include "idmill/error.hpp"
#include "idmill/export.h"
#include "idmill/ulid.hpp"
#include "idmill/uuid.hpp"

namespace idmill {

struct ParseResult {
  /// Past the id, or at the byte at fault.
  const char* ptr = nullptr;
  Errc ec = Errc::ok;

  constexpr explicit operator bool() const noexcept { return ec == Errc::ok; }
};

namespace detail {

template <auto format, class Id>
std::to_chars_result write_id(char* first, char* last, const Id& id) noexcept {
  if (last - first < static_cast<std::ptrdiff_t>(Id::text_size)) {
    return {last, std::errc::value_too_large};
  }
  format(reinterpret_cast<const Bytes&>(id), first);
  return {first + Id::text_size, std::errc{}};
}

template <auto parse, class Id>
bool read_id(const char* first, const char* last, Id& id) noexcept {
  return last - first >= static_cast<std::ptrdiff_t>(Id::text_size) &&
         parse(first, reinterpret_cast<Bytes&>(id));
}

/// Where and why text is not an id.
IDMILL_API ParseResult uuid_fault(const char* first, const char* last) noexcept;
IDMILL_API ParseResult ulid_fault(const char* first, const char* last) noexcept;

}  // namespace detail

/// Writes no terminator. Gives std::errc::value_too_large, and writes nothing, if room is short.
inline std::to_chars_result to_chars(char* first, char* last, const Uuid& id) noexcept {
  return detail::write_id<detail::format_uuid>(first, last, id);
}

inline std::to_chars_result to_chars(char* first, char* last, const Ulid& id) noexcept {
  return detail::write_id<detail::format_ulid>(first, last, id);
}

/// Reads the canonical id that the text starts with, in either case, as std::from_chars does: what
/// follows is the caller's to check. A failure leaves `id` as it was.
inline ParseResult from_chars(const char* first, const char* last, Uuid& id) noexcept {
  return detail::read_id<detail::parse_uuid>(first, last, id) ? ParseResult{first + Uuid::text_size}
                                                              : detail::uuid_fault(first, last);
}

inline ParseResult from_chars(const char* first, const char* last, Ulid& id) noexcept {
  return detail::read_id<detail::parse_ulid>(first, last, id) ? ParseResult{first + Ulid::text_size}
                                                              : detail::ulid_fault(first, last);
}

/// Record i starts at text[i * stride], and the bytes between records are left alone. Throws
/// std::invalid_argument unless stride >= text_size and the text has room for every record.
IDMILL_API void format_many(std::span<const Uuid> ids, std::span<char> text, std::size_t stride);
IDMILL_API void format_many(std::span<const Ulid> ids, std::span<char> text, std::size_t stride);

/// Returns the number of records before the first bad one, and leaves the ids from there on as they
/// were. Throws as `format_many` does.
IDMILL_API std::size_t parse_many(std::string_view text, std::size_t stride, std::span<Uuid> ids);
IDMILL_API std::size_t parse_many(std::string_view text, std::size_t stride, std::span<Ulid> ids);

/// The instruction set whose text routines are in use, such as "avx2".
IDMILL_API std::string_view kernel_name() noexcept;

}  // namespace idmill
