#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <string_view>

namespace idmill::detail {

/// What each random byte stands for in a Nano ID.
struct SymbolTable {
  static constexpr unsigned byte_values = 256;

  /// `alphabet` has 1 to 256 symbols of one byte. For wider symbols, pass their indexes.
  constexpr explicit SymbolTable(std::string_view alphabet) noexcept
      : size(static_cast<unsigned>(alphabet.size())), limit(byte_values - byte_values % size) {
    std::ranges::copy(alphabet, symbols.begin());
    for (unsigned filled = size; filled < byte_values; filled *= 2) {
      std::copy_n(symbols.begin(), std::min(filled, byte_values - filled),
                  symbols.begin() + filled);
    }
  }

  /// Whether `byte % period` decides the symbol, and no byte is dropped. `period` is a power of
  /// two.
  constexpr bool repeats_every(unsigned period) const noexcept {
    return limit == byte_values && size <= period;
  }

  unsigned size;
  /// Bytes from here on are dropped. With 62 symbols it is 248: keeping the last 8 bytes would give
  /// 8 symbols five chances in 256, and the others four.
  unsigned limit;
  std::array<char, byte_values> symbols{};
};

}  // namespace idmill::detail
