#pragma once

// The formats as their specifications word them, bit by bit. Shares nothing with the library.

#include <algorithm>
#include <bitset>
#include <cctype>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "idmill/ulid.hpp"
#include "idmill/uuid.hpp"

namespace reference {

/// In `shape`, x is a digit. Digits hold `bits` each, with zeros in front of the id's 128.
struct Format {
  std::string_view shape;
  std::string_view digits;
  std::size_t bits;
  std::size_t leading_zeros;
};

template <class Id>
inline constexpr Format format_of{"xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx", "0123456789abcdef", 4, 0};

template <>
inline constexpr Format format_of<idmill::Ulid>{"xxxxxxxxxxxxxxxxxxxxxxxxxx",
                                                "0123456789ABCDEFGHJKMNPQRSTVWXYZ", 5, 2};

template <class Id>
std::string text_of(const Id& id) {
  const Format& format = format_of<Id>;
  std::string bits(format.leading_zeros, '0');
  for (const std::uint8_t byte : id.bytes()) {
    bits += std::bitset<8>(byte).to_string();
  }
  std::string text(format.shape);
  std::size_t used = 0;
  for (char& c : text) {
    if (c == 'x') {
      c = format.digits[std::bitset<8>(bits, used, format.bits).to_ulong()];
      used += format.bits;
    }
  }
  return text;
}

inline std::size_t value_of(char c, std::string_view digits) {
  const auto byte = static_cast<unsigned char>(c);
  return std::min(digits.find(static_cast<char>(std::tolower(byte))),
                  digits.find(static_cast<char>(std::toupper(byte))));
}

template <class Id>
std::optional<Id> id_of(std::string_view text) {
  const Format& format = format_of<Id>;
  if (text.size() != format.shape.size()) {
    return std::nullopt;
  }
  std::string bits;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const std::size_t value = value_of(text[i], format.digits);
    if (format.shape[i] == 'x' && value != std::string_view::npos) {
      bits += std::bitset<8>(value).to_string().substr(8 - format.bits);
    } else if (format.shape[i] != '-' || text[i] != '-') {
      return std::nullopt;
    }
  }
  if (bits.find('1') < format.leading_zeros) {
    return std::nullopt;
  }
  idmill::Bytes bytes{};
  for (std::size_t i = 0; i < bytes.size(); ++i) {
    bytes[i] =
        static_cast<std::uint8_t>(std::bitset<8>(bits, format.leading_zeros + 8 * i, 8).to_ulong());
  }
  return Id(bytes);
}

/// A byte counts only if the whole run of the alphabet that it falls in fits below 256.
inline std::string symbols_of(const std::vector<std::uint8_t>& random, std::string_view alphabet) {
  std::string symbols;
  for (const std::uint8_t byte : random) {
    if ((byte / alphabet.size() + 1) * alphabet.size() <= 256) {
      symbols += alphabet[byte % alphabet.size()];
    }
  }
  return symbols;
}

}  // namespace reference
