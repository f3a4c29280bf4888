// 21 symbols of six bits, then one with the last two bits and four zeros.

#include "text/codecs.hpp"
#include "text/fault.hpp"

namespace idmill::detail {
namespace {

constexpr std::size_t whole_base64_symbols = 21;

struct Base64Style {
  std::string_view symbols;
  std::string_view padding;
};

constexpr Base64Style base64_style(Form form) {
  if (form == Form::base64) {
    return {"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/", "=="};
  }
  return {"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_", ""};
}

}  // namespace

std::string encode_base64(const Uuid& id, Form form) {
  const Base64Style style = base64_style(form);
  std::string text;
  Words words = words_of(id.bytes());
  for (std::size_t i = 0; i <= whole_base64_symbols; ++i) {
    text += style.symbols[words.high >> 58];
    words = append_bits(words, 6, 0);
  }
  return text += style.padding;
}

Result<Uuid> decode_base64(std::string_view text, Form form) {
  const Base64Style style = base64_style(form);
  Words words;
  std::size_t at = 0;
  for (; at <= whole_base64_symbols; ++at) {
    const std::size_t value =
        at < text.size() ? style.symbols.find(text[at]) : std::string_view::npos;
    if (value == std::string_view::npos) {
      return expected_at(text, at, "a " + std::string(name_of(form)) + " symbol");
    }
    const bool last = at == whole_base64_symbols;
    if (last && value % 16 != 0) {
      return expected_at(text, at, "A, Q, g or w, as 128 bits end in no other symbol");
    }
    words = append_bits(words, last ? 2 : 6, static_cast<int>(last ? value / 16 : value));
  }
  for (const char pad : style.padding) {
    if (!text.substr(at).starts_with(pad)) {
      return expected_at(text, at, "'='");
    }
    ++at;
  }
  if (at < text.size()) {
    return too_long_at(text, at);
  }
  return Uuid(bytes_of(words));
}

}  // namespace idmill::detail
