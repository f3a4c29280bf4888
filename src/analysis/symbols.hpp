#pragma once

// Tells Nano IDs from words and from mistyped ids.

#include <cstddef>
#include <string_view>

#include "text/symbols.hpp"

namespace idmill::detail {

/// The size of the smallest common alphabet that has these symbols: 10, 16, 26, 36, 52, 62 or 64.
std::size_t common_alphabet_size(const SymbolCounts& counts) noexcept;

/// Whether one text, which `decode` refused, passes for a Nano ID rather than for a word or for a
/// mistyped UUID, ULID or TypeID.
bool passes_for_nanoid(std::string_view text) noexcept;

}  // namespace idmill::detail
