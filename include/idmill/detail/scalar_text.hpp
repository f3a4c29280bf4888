#pragma once

// Plain readers and writers of canonical text, for constant evaluation and for finding a fault.

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "idmill/detail/bits.hpp"
#include "idmill/error.hpp"

namespace idmill::detail {

inline constexpr std::size_t uuid_text_size = 36;
inline constexpr std::size_t hex_text_size = 32;
inline constexpr std::size_t ulid_text_size = 26;
inline constexpr std::string_view hex_digits = "0123456789abcdef";
inline constexpr std::string_view crockford_digits = "0123456789ABCDEFGHJKMNPQRSTVWXYZ";
inline constexpr std::string_view urn_prefix = "urn:uuid:";

/// How far a reader came: past the id, or to the byte at fault.
struct Progress {
  std::size_t offset = 0;
  Errc code = Errc::ok;
};

constexpr char ascii_lower(char c) noexcept {
  return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
}

constexpr char ascii_upper(char c) noexcept {
  return c >= 'a' && c <= 'z' ? static_cast<char>(c - 'a' + 'A') : c;
}

/// Each byte's value as one of `digits`, in either case, or -1.
constexpr std::array<std::int8_t, 256> caseless_values(std::string_view digits) noexcept {
  std::array<std::int8_t, 256> values{};
  values.fill(-1);
  for (std::size_t i = 0; i < digits.size(); ++i) {
    values[static_cast<unsigned char>(ascii_lower(digits[i]))] = static_cast<std::int8_t>(i);
    values[static_cast<unsigned char>(ascii_upper(digits[i]))] = static_cast<std::int8_t>(i);
  }
  return values;
}

inline constexpr auto hex_values = caseless_values(hex_digits);
inline constexpr auto crockford_values = caseless_values(crockford_digits);

constexpr int hex_value(char c) noexcept { return hex_values[static_cast<unsigned char>(c)]; }

constexpr int crockford_value(char c) noexcept {
  return crockford_values[static_cast<unsigned char>(c)];
}

constexpr bool is_hyphen_position(std::size_t offset) noexcept {
  return offset == 8 || offset == 13 || offset == 18 || offset == 23;
}

constexpr Words append_bits(Words words, int count, int value) noexcept {
  return {(words.high << count) | (words.low >> (64 - count)),
          (words.low << count) | static_cast<std::uint64_t>(value)};
}

/// Reads 32 hex digits from the start of `text`, with or without a UUID's hyphens.
constexpr Progress read_hex(std::string_view text, bool hyphens, Bytes& out) noexcept {
  const std::size_t size = hyphens ? uuid_text_size : hex_text_size;
  Words words;
  for (std::size_t i = 0; i < size; ++i) {
    if (i == text.size()) {
      return {i, Errc::invalid_length};
    }
    const bool wants_hyphen = hyphens && is_hyphen_position(i);
    if (wants_hyphen ? text[i] != '-' : hex_value(text[i]) < 0) {
      return {i, Errc::invalid_character};
    }
    if (!wants_hyphen) {
      words = append_bits(words, 4, hex_value(text[i]));
    }
  }
  out = bytes_of(words);
  return {size};
}

/// Reads 26 Crockford digits from the start of `text`.
constexpr Progress read_ulid(std::string_view text, Bytes& out) noexcept {
  Words words;
  for (std::size_t i = 0; i < ulid_text_size; ++i) {
    if (i == text.size()) {
      return {i, Errc::invalid_length};
    }
    if (crockford_value(text[i]) < 0) {
      return {i, Errc::invalid_character};
    }
    words = append_bits(words, 5, crockford_value(text[i]));
  }
  // 26 digits hold 130 bits, so the first may use only three of its five.
  if (crockford_value(text[0]) > 7) {
    return {0, Errc::value_too_large};
  }
  out = bytes_of(words);
  return {ulid_text_size};
}

constexpr bool starts_with_caseless(std::string_view text, std::string_view lower) noexcept {
  for (std::size_t i = 0; i < lower.size(); ++i) {
    if (i == text.size() || ascii_lower(text[i]) != lower[i]) {
      return false;
    }
  }
  return true;
}

/// Reads all of `text` as a UUID: canonical, braced, a URN or 32 hex digits.
constexpr bool read_any_uuid(std::string_view text, Bytes& out) noexcept {
  if (text.size() == hex_text_size) {
    return read_hex(text, false, out).code == Errc::ok;
  }
  if (text.starts_with('{') && text.ends_with('}')) {
    text = text.substr(1, text.size() - 2);
  } else if (starts_with_caseless(text, urn_prefix)) {
    text.remove_prefix(urn_prefix.size());
  }
  return text.size() == uuid_text_size && read_hex(text, true, out).code == Errc::ok;
}

constexpr void write_hex(const Bytes& bytes, bool hyphens, char* out) noexcept {
  std::size_t at = 0;
  for (const std::uint8_t byte : bytes) {
    if (hyphens && is_hyphen_position(at)) {
      out[at++] = '-';
    }
    out[at++] = hex_digits[byte >> 4U];
    out[at++] = hex_digits[byte & 0xfU];
  }
}

constexpr void write_ulid(const Bytes& bytes, char* out) noexcept {
  Words words = words_of(bytes);
  for (std::size_t i = ulid_text_size; i-- > 0;) {
    out[i] = crockford_digits[words.low & 0x1fU];
    words = {words.high >> 5, (words.low >> 5) | (words.high << 59)};
  }
}

}  // namespace idmill::detail
