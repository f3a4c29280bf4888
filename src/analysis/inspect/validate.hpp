#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "idmill/alphabet.hpp"
#include "idmill/form.hpp"
#include "idmill/kind.hpp"

namespace idmill::detail {

struct Expectation {
  /// When empty, any kind that can be told from its text.
  std::optional<Kind> kind;
  /// A UUID of any version, and nothing else.
  bool any_uuid = false;
  /// Canonical text, and for a UUID the version and variant of RFC 9562.
  bool strict = false;
  DecodeOptions decoding;
  std::optional<std::string> prefix;
  /// When empty, any length will do, but only the default one when strict.
  std::optional<std::size_t> nanoid_length;
  Alphabet alphabet;
};

/// Empty when the text is what was expected.
std::optional<Failure> validate(std::string_view text, const Expectation& expected);

}  // namespace idmill::detail
