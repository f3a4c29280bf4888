#pragma once

#include <cstddef>
#include <stdexcept>
#include <string>
#include <string_view>

#include "idmill/export.h"

namespace idmill {

/// Why something failed. The numbers never change.
enum class Errc {
  ok = 0,
  invalid_length = 1,
  invalid_character = 2,
  value_too_large = 3,
  invalid_prefix = 4,
  invalid_alphabet = 5,
  invalid_argument = 6,
  wrong_version = 7,
  time_out_of_range = 8,
  clock_moved_back = 9,
  overflow = 10,
  entropy_failure = 11,
  crypto_failure = 12,
  wrong_key = 13,
  io_failure = 14,
  database_failure = 15,
};

/// A short phrase for the code, as static text that ends in a null character.
IDMILL_API const char* describe(Errc code) noexcept;

/// An error as a value, for code that runs without exceptions.
struct Failure {
  static constexpr std::size_t no_offset = std::string_view::npos;

  Errc code = Errc::ok;
  std::string reason;
  /// For text that did not parse, the byte at fault, counted from 0.
  std::size_t offset = no_offset;
};

/// What the library throws for bad input or a failed generation.
class IDMILL_API Error : public std::runtime_error {
 public:
  Error(Errc code, const std::string& message) : std::runtime_error(message), code_(code) {}

  Errc code() const noexcept { return code_; }

 private:
  Errc code_;
};

/// Text that is not an id. `what()` gives both the reason and the offset.
class IDMILL_API ParseError : public Error {
 public:
  ParseError(Errc code, const std::string& reason, std::size_t offset);

  std::string_view reason() const noexcept { return {what(), reason_size_}; }
  std::size_t offset() const noexcept { return offset_; }

 private:
  std::size_t reason_size_;
  std::size_t offset_;
};

namespace detail {

/// Throws a ParseError when the failure has an offset, and otherwise an Error.
[[noreturn]] IDMILL_API void raise(const Failure& failure);
/// Throws an Error with the code's own description.
[[noreturn]] IDMILL_API void raise(Errc code);
[[noreturn]] IDMILL_API void raise_invalid_argument(const char* message);

}  // namespace detail
}  // namespace idmill
