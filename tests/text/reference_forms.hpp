#pragma once

// Every form by long division and by cutting bits. Shares nothing with the library.

#include <bitset>
#include <string>
#include <string_view>

#include "idmill/form.hpp"
#include "text/reference.hpp"

namespace reference {

inline std::string lower_case(std::string_view text) {
  std::string lower;
  for (const char c : text) {
    lower += static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  }
  return lower;
}

inline std::string number_of(const idmill::Uuid& id, std::string_view digits, std::size_t width) {
  idmill::Bytes rest = id.bytes();
  std::string text;
  while (text.size() < width || rest != idmill::Bytes{}) {
    std::size_t remainder = 0;
    for (std::uint8_t& byte : rest) {
      remainder = remainder * 256 + byte;
      byte = static_cast<std::uint8_t>(remainder / digits.size());
      remainder %= digits.size();
    }
    text.insert(text.begin(), digits[remainder]);
  }
  return text;
}

inline std::string base64_of(const idmill::Uuid& id, std::string_view last_two) {
  std::string digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789";
  digits += last_two;
  std::string bits;
  for (const std::uint8_t byte : id.bytes()) {
    bits += std::bitset<8>(byte).to_string();
  }
  bits += "0000";
  std::string text;
  for (std::size_t used = 0; used < bits.size(); used += 6) {
    text += digits[std::bitset<6>(bits, used, 6).to_ulong()];
  }
  return text;
}

inline std::string text_in(idmill::Form form, const idmill::Uuid& id) {
  using enum idmill::Form;
  switch (form) {
    case uuid:
      break;
    case ulid:
      return text_of(idmill::Ulid(id.bytes()));
    case hex:
      return number_of(id, "0123456789abcdef", 32);
    case braced:
      return "{" + text_of(id) + "}";
    case urn:
      return "urn:uuid:" + text_of(id);
    case base64:
      return base64_of(id, "+/") + "==";
    case base64url:
      return base64_of(id, "-_");
    case base58:
      return number_of(id, "123456789ABCDEFGHJKLMNPQRSTUVWXYZabcdefghijkmnopqrstuvwxyz", 22);
    case integer:
      return number_of(id, "0123456789", 1);
    case type_id:
      return lower_case(text_of(idmill::Ulid(id.bytes())));
  }
  return text_of(id);
}

}  // namespace reference
