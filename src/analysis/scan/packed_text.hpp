#pragma once

// Any id as 16 bytes, which is all that the search for duplicates keeps of it.

#include <string>
#include <string_view>

#include "idmill/uuid.hpp"

namespace idmill::detail {

/// Up to 21 URL-safe symbols are kept whole, and ascending integers stay in order. Of other text,
/// the last seven bytes and a hash of 64 bits are kept.
Uuid pack_text(std::string_view text) noexcept;

/// The text, or "…" and its end.
std::string unpack_text(const Uuid& packed);

}  // namespace idmill::detail
