#include "analysis/scan/packed_text.hpp"

#include <algorithm>
#include <array>
#include <cstdint>
#include <functional>

#include "analysis/symbols.hpp"
#include "core/utf8.hpp"
#include "idmill/alphabet.hpp"

namespace idmill::detail {
namespace {

constexpr std::uint64_t hashed_mark = std::uint64_t{1} << 63;
constexpr std::size_t kept_end_size = 7;

constexpr auto url_symbol_values = [] {
  std::array<std::uint8_t, 128> values{};
  for (std::size_t i = 0; i < Alphabet::default_symbols.size(); ++i) {
    values[static_cast<unsigned char>(Alphabet::default_symbols[i])] = static_cast<std::uint8_t>(i);
  }
  return values;
}();

}  // namespace

Uuid pack_text(std::string_view text) noexcept {
  if (text.size() > default_nanoid_length || !std::ranges::all_of(text, is_url_symbol)) {
    std::uint64_t end = 0;
    for (const char c : text.substr(text.size() - std::min(text.size(), kept_end_size))) {
      end = end << 8 | static_cast<unsigned char>(c);
    }
    return Uuid(bytes_of({hashed_mark | end, std::hash<std::string_view>()(text)}));
  }
  // A set bit, then six for each symbol: 21 symbols fill 127 bits.
  Words words{0, 1};
  for (const char c : text) {
    words = append_bits(words, 6, url_symbol_values[static_cast<unsigned char>(c)]);
  }
  return Uuid(bytes_of(words));
}

std::string unpack_text(const Uuid& packed) {
  std::string text;
  Words words = words_of(packed.bytes());
  if ((words.high & hashed_mark) != 0) {
    const Bytes bytes = packed.bytes();
    text.assign(bytes.begin() + 1, bytes.begin() + 1 + kept_end_size);
    std::erase(text, '\0');
    return "…" + printable(text);
  }
  for (; words > Words{0, 1}; words = {words.high >> 6, (words.low >> 6) | (words.high << 58)}) {
    text += Alphabet::default_symbols[static_cast<std::size_t>(words.low & 63)];
  }
  std::ranges::reverse(text);
  return text;
}

}  // namespace idmill::detail
