#include <algorithm>

#include "idmill/generate.hpp"
#include "idmill/mask.hpp"
#include "platform/crypto.hpp"
#include "platform/secret_file.hpp"
#include "text/trim.hpp"

namespace idmill {
namespace {

constexpr std::size_t key_digits = 64;

/// Room for a key file's text, wiped at the end. A file that fills it is no key file.
struct KeyText {
  std::array<char, 1024> characters{};

  ~KeyText() { detail::wipe(characters.data(), characters.size()); }
};

}  // namespace

MaskKey::~MaskKey() { detail::wipe(bytes_.data(), bytes_.size()); }

Result<MaskKey> MaskKey::from_hex(std::string_view text) {
  const auto is_digit = [](char c) { return detail::hex_value(c) >= 0; };
  if (text.size() != key_digits || !std::ranges::all_of(text, is_digit)) {
    return Failure{Errc::invalid_argument, "a key is exactly 64 hex digits"};
  }
  MaskKey key({});
  for (std::size_t i = 0; i < key.bytes_.size(); ++i) {
    key.bytes_[i] = static_cast<std::uint8_t>(detail::hex_value(text[2 * i]) * 16 +
                                              detail::hex_value(text[2 * i + 1]));
  }
  return key;
}

Result<MaskKey> MaskKey::read_file(const std::string& path) {
  KeyText text;
  const Result<std::size_t> size = detail::read_secret_file(path, text.characters);
  if (!size) {
    return size.error();
  }
  Result<MaskKey> key = from_hex(detail::trim_id({text.characters.data(), *size}));
  if (!key || *size == text.characters.size()) {
    return Failure{
        Errc::invalid_argument,
        path + " is not a key file, which holds 64 hex digits in UTF-8 and no other text"};
  }
  return key;
}

Result<MaskKey> MaskKey::create_file(const std::string& path) {
  MaskKey key({});
  if (!kernel_entropy(key.bytes_)) {
    return Failure{Errc::entropy_failure, describe(Errc::entropy_failure)};
  }
  KeyText text;
  std::size_t size = 0;
  for (const std::uint8_t byte : key.bytes_) {
    text.characters[size++] = detail::hex_digits[byte >> 4U];
    text.characters[size++] = detail::hex_digits[byte & 0xfU];
  }
  text.characters[size++] = '\n';
  if (auto failure = detail::create_secret_file(path, {text.characters.data(), size})) {
    return *std::move(failure);
  }
  return key;
}

}  // namespace idmill
