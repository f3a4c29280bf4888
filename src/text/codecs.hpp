#pragma once

// One reader and writer for each family of forms. Each reader takes the whole text.

#include <string>
#include <string_view>

#include "idmill/form.hpp"

namespace idmill::detail {

/// uuid, hex, braced and urn.
Result<Uuid> decode_hex_form(std::string_view text, Form form);

/// Why `Uuid::try_parse` refused the text.
Failure uuid_failure(std::string_view text);

Result<Uuid> decode_ulid(std::string_view text, bool lenient);
Result<Decoded> decode_type_id(std::string_view text);

/// base64 and base64url.
std::string encode_base64(const Uuid& id, Form form);
Result<Uuid> decode_base64(std::string_view text, Form form);

/// base58 and int.
std::string encode_number(const Uuid& id, Form form);
Result<Uuid> decode_number(std::string_view text, Form form);

}  // namespace idmill::detail
