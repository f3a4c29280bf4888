#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>

#include "generate/sources.hpp"
#include "text/kernels/symbol_table.hpp"

namespace idmill::detail {

constexpr bool is_nanoid_length(std::size_t length) noexcept {
  return length >= 1 && length <= max_nanoid_length;
}

Failure bad_nanoid_length(std::size_t length);

inline void require_nanoid_length(std::size_t length) {
  if (!is_nanoid_length(length)) {
    raise(bad_nanoid_length(length));
  }
}

/// Fills `symbols` without bias. It asks for no byte that it may not need, so a seeded run gives
/// the same symbols however they are batched.
Errc draw_symbols(const SymbolTable& table, Sources& sources, std::span<char> symbols);

/// Writes Nano IDs of a valid length, from an alphabet that must outlive it.
class NanoidWriter {
 public:
  NanoidWriter(std::size_t length, const Alphabet& alphabet) noexcept;

  /// As `NanoidGenerator::try_append`.
  Errc append(Sources& sources, std::size_t count, std::string_view terminator,
              std::string& text) const;

 private:
  void spell(std::string_view drawn, std::string_view terminator, std::string& text) const;

  std::size_t length_;
  const Alphabet& alphabet_;
  SymbolTable table_;
};

}  // namespace idmill::detail
