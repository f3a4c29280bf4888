// The id as one unsigned number, in base 10 or base 58.

#include <algorithm>
#include <array>
#include <cstdint>
#include <functional>

#include "text/codecs.hpp"
#include "text/fault.hpp"

namespace idmill::detail {
namespace {

constexpr std::string_view decimal_digits = "0123456789";
constexpr std::string_view base58_digits =
    "123456789ABCDEFGHJKLMNPQRSTUVWXYZabcdefghijkmnopqrstuvwxyz";
constexpr std::size_t base58_width = 22;
constexpr std::uint64_t low_half = 0xffff'ffff;

/// We pad to 22 symbols. Ordinary base58 does not: it has a 1 for each leading zero byte, and then
/// the number, so a v7 has 21.
std::size_t base58_size_of(std::string_view text) {
  const std::size_t zero_bytes = std::min(text.find_first_not_of('1'), text.size());
  // The least number of 16, 15, … 0 bytes has this many digits.
  constexpr std::array<std::size_t, 17> fewest_digits{21, 20, 18, 17, 16, 14, 13, 11, 10,
                                                      9,  7,  6,  5,  3,  2,  1,  0};
  const std::size_t zeros = std::min(zero_bytes, fewest_digits.size() - 1);
  return std::clamp(text.size(), zeros + fewest_digits[zeros], base58_width);
}

/// Returns the remainder. Works in halves of a word, as not every target has 128-bit integers.
template <std::uint64_t base>
std::size_t divide_words(Words& words) {
  const std::uint64_t upper = ((words.high % base) << 32) | (words.low >> 32);
  const std::uint64_t lower = ((upper % base) << 32) | (words.low & low_half);
  words = {words.high / base, ((upper / base) << 32) | (lower / base)};
  return static_cast<std::size_t>(lower % base);
}

/// Returns false on overflow.
bool append_digit(Words& words, std::uint64_t base, std::uint64_t digit) {
  const std::uint64_t lower = (words.low & low_half) * base + digit;
  const std::uint64_t upper = (words.low >> 32) * base + (lower >> 32);
  words.low = (upper << 32) | (lower & low_half);
  return !__builtin_mul_overflow(words.high, base, &words.high) &&
         !__builtin_add_overflow(words.high, upper >> 32, &words.high);
}

}  // namespace

std::string encode_number(const Uuid& id, Form form) {
  const bool decimal = form == Form::integer;
  const std::size_t width = decimal ? 1 : base58_width;
  std::string text;
  Words words = words_of(id.bytes());
  while (words != Words{} || text.size() < width) {
    text += decimal ? decimal_digits[divide_words<decimal_digits.size()>(words)]
                    : base58_digits[divide_words<base58_digits.size()>(words)];
  }
  return {text.rbegin(), text.rend()};
}

Result<Uuid> decode_number(std::string_view text, Form form) {
  const bool decimal = form == Form::integer;
  const std::string_view digits = decimal ? decimal_digits : base58_digits;
  const std::size_t width = decimal ? std::max<std::size_t>(text.size(), 1) : base58_size_of(text);
  Words words;
  for (std::size_t at = 0; at < width; ++at) {
    const std::size_t digit = at < text.size() ? digits.find(text[at]) : std::string_view::npos;
    if (digit == std::string_view::npos) {
      return expected_at(text, at, decimal ? "a decimal digit" : "a base58 symbol");
    }
    if (!append_digit(words, digits.size(), digit)) {
      return too_large_at(0);
    }
  }
  if (width < text.size()) {
    return too_long_at(text, width);
  }
  const Bytes bytes = bytes_of(words);
  // Without padding, its ones and its zero bytes agree. Otherwise it has lost a symbol.
  const auto zeros = std::ranges::find_if(bytes, std::identity()) - bytes.begin();
  const auto ones = std::min(text.find_first_not_of('1'), text.size());
  if (!decimal && width < base58_width && ones != static_cast<std::size_t>(zeros)) {
    return expected_at(text, width, "a base58 symbol");
  }
  return Uuid(bytes);
}

}  // namespace idmill::detail
