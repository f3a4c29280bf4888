#pragma once

#include <cstddef>
#include <span>
#include <string>

#include "generate/sources.hpp"
#include "text/kernels/symbol_table.hpp"

namespace idmill::detail {

/// Its code is Errc::ok for a length that a Nano ID may have.
Failure check_nanoid_length(std::size_t length);

/// Fills `symbols` without bias. It asks for no byte that it may not need, so a seeded run gives
/// the same symbols however they are batched.
Errc draw_symbols(const SymbolTable& table, Sources& sources, std::span<char> symbols);

}  // namespace idmill::detail
