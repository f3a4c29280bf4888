#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "idmill/alphabet.hpp"
#include "idmill/form.hpp"
#include "idmill/kind.hpp"
#include "idmill/timestamp.hpp"

namespace idmill::detail {

struct Expectation {
  /// When empty, a UUID, a ULID, a TypeID or a default Nano ID.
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
  std::optional<Flavor> flavor{};
  /// With it, a refusal says when the text looks like an id of another kind.
  std::optional<Timestamp> now{};
};

/// Empty when the text is what was expected.
std::optional<Failure> validate(std::string_view text, const Expectation& expected);

}  // namespace idmill::detail
