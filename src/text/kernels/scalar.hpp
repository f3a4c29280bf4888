#pragma once

// Plain loops that every kernel builds on.

#include <cstddef>
#include <cstdint>

#include "text/kernels/kernel.hpp"

namespace idmill::detail {

// The record loops are inlined into a kernel's function so that they take on its instruction set,
// which in turn lets the compiler inline the routine.

template <IdRoutines::Format format>
[[gnu::always_inline]] inline void format_each(const std::uint8_t* ids, std::size_t count,
                                               char* text, std::size_t stride,
                                               std::size_t first = 0) noexcept {
  for (std::size_t i = first; i < count; ++i) {
    format(ids + i * id_size, text + i * stride);
  }
}

template <IdRoutines::Parse parse>
[[gnu::always_inline]] inline std::size_t parse_each(const char* text, std::size_t stride,
                                                     std::uint8_t* ids, std::size_t count,
                                                     std::size_t first = 0) noexcept {
  std::size_t i = first;
  while (i < count && parse(text + i * stride, ids + i * id_size)) {
    ++i;
  }
  return i;
}

inline std::size_t encode_each(const SymbolTable& table, const std::uint8_t* random,
                               std::size_t count, char* out) noexcept {
  const unsigned limit = table.limit;
  // With no byte to drop, no store waits for the one before it.
  if (limit == SymbolTable::byte_values) {
#pragma GCC unroll 8
    for (std::size_t i = 0; i < count; ++i) {
      out[i] = table.symbols[random[i]];
    }
    return count;
  }
  std::size_t written = 0;
#pragma GCC unroll 8
  for (std::size_t i = 0; i < count; ++i) {
    // A dropped byte's symbol is overwritten by the next: a branch here could not be predicted.
    const std::uint8_t byte = random[i];
    out[written] = table.symbols[byte];
    written += byte < limit ? 1 : 0;
  }
  return written;
}

/// A kernel for the instruction set that the whole library is compiled for.
template <IdRoutines::Format format_uuid, IdRoutines::Format format_ulid,
          IdRoutines::Parse parse_uuid, IdRoutines::Parse parse_ulid>
constexpr Kernel kernel_of(Kernel::Encode encode, std::string_view name) noexcept {
  return {
      {format_uuid, format_ulid, parse_uuid, parse_ulid},
      [](auto... arguments) noexcept { format_each<format_uuid>(arguments...); },
      [](auto... arguments) noexcept { format_each<format_ulid>(arguments...); },
      [](auto... arguments) noexcept { return parse_each<parse_uuid>(arguments...); },
      [](auto... arguments) noexcept { return parse_each<parse_ulid>(arguments...); },
      encode,
      []() noexcept { return true; },
      name,
  };
}

}  // namespace idmill::detail
