#pragma once

// Every way to write 128 bits as text.

#include <array>
#include <optional>
#include <string>
#include <string_view>

#include "idmill/export.h"
#include "idmill/names.hpp"
#include "idmill/result.hpp"
#include "idmill/uuid.hpp"

namespace idmill {

enum class Form {
  uuid = 0,
  ulid = 1,
  hex = 2,
  braced = 3,
  urn = 4,
  base64 = 5,
  base64url = 6,
  base58 = 7,
  integer = 8,
  type_id = 9,
};

template <>
inline constexpr auto names<Form> = std::to_array<std::string_view>(
    {"uuid", "ulid", "hex", "braced", "urn", "base64", "base64url", "base58", "int", "typeid"});

/// A TypeID gets no prefix here; see idmill/type_id.hpp.
IDMILL_API std::string encode(const Uuid& id, Form form);

struct DecodeOptions {
  /// When empty, uuid, hex, braced, urn, ulid and typeid are told apart by their shape. The other
  /// forms are ambiguous, and are never guessed.
  std::optional<Form> form;
  /// Reads I and L as 1, and O as 0, in a ULID.
  bool lenient = false;
};

struct Decoded {
  Uuid id;
  Form form = Form::uuid;
  /// A TypeID's prefix, as a view into the text.
  std::string_view prefix;
};

/// Reads all of `text`. A failure has the reason and the offset.
IDMILL_API Result<Decoded> decode(std::string_view text, const DecodeOptions& options = {});

}  // namespace idmill
