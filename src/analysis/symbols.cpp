#include "analysis/symbols.hpp"

#include <algorithm>
#include <utility>

#include "idmill/alphabet.hpp"
#include "idmill/detail/scalar_text.hpp"

namespace idmill::detail {
namespace {

bool is_all_crockford(std::string_view text) noexcept {
  return std::ranges::all_of(text, [](char c) { return crockford_value(c) >= 0; });
}

bool resembles_uuid(std::string_view text) noexcept {
  const SymbolCounts counts = count_symbols(text);
  const std::size_t fitting = counts.hex + counts.marks;
  return text.size() >= 28 ? fitting * 5 >= text.size() * 4
                           : fitting + (text.size() >= 18 ? 1 : 0) >= text.size();
}

bool resembles_ulid(std::string_view text) noexcept {
  const SymbolCounts counts = count_symbols(text);
  if (text.size() + 3 >= ulid_text_size && text.size() <= ulid_text_size + 3) {
    // Every ULID made from 2004 to 2039 starts with 01.
    return text.starts_with("01") || std::min(counts.upper, counts.lower) <= 2;
  }
  const std::string_view start = text.substr(0, ulid_text_size);
  return !count_symbols(start).mixed_case() &&
         (text.starts_with("01") || (text.size() > ulid_text_size && is_all_crockford(start)));
}

/// Also a ULID with something before it.
bool resembles_type_id(std::string_view text) noexcept {
  if (text.size() > ulid_text_size) {
    const std::string_view end = text.substr(text.size() - ulid_text_size);
    if (!count_symbols(end).mixed_case() && is_all_crockford(end)) {
      return true;
    }
  }
  const std::size_t mark = text.find_last_of("_-");
  if (mark == std::string_view::npos) {
    return false;
  }
  const bool may_be_random =
      text.size() == default_nanoid_length && count_symbols(text).mixed_case();
  return !may_be_random && text.size() - mark > 8 && resembles_ulid(text.substr(mark + 1));
}

/// Random text changes often between digits, capitals and small letters, and words seldom.
bool looks_random(std::string_view text) noexcept {
  const auto class_of = [](char c) { return std::pair(is_ascii_digit(c), is_ascii_upper(c)); };
  std::size_t changes = 0;
  for (std::size_t i = 1; i < text.size(); ++i) {
    changes += class_of(text[i]) != class_of(text[i - 1]) ? 1U : 0U;
  }
  const SymbolCounts counts = count_symbols(text);
  const auto both_capitals = [](char a, char b) { return is_ascii_upper(a) && is_ascii_upper(b); };
  const bool camel_case =
      counts.digits == 0 && std::ranges::adjacent_find(text, both_capitals) == text.end();
  return !camel_case && changes * 5 >= text.size() && changes >= 3 &&
         (counts.mixed_case() || counts.marks == 0);
}

}  // namespace

SymbolCounts count_symbols(std::string_view text) noexcept {
  SymbolCounts counts;
  for (const char c : text) {
    if (is_ascii_digit(c)) {
      ++counts.digits;
    } else if (is_ascii_upper(c)) {
      ++counts.upper;
    } else if (is_ascii_lower(c)) {
      ++counts.lower;
    } else if (is_url_symbol(c)) {
      ++counts.marks;
    } else {
      ++counts.others;
    }
    counts.hex += hex_value(c) >= 0 ? 1U : 0U;
  }
  return counts;
}

std::size_t common_alphabet_size(const SymbolCounts& counts) noexcept {
  const std::size_t letters = counts.upper + counts.lower;
  if (counts.marks == 0 && !counts.mixed_case() && counts.hex == counts.digits + letters) {
    return letters == 0 ? 10 : 16;
  }
  return (counts.digits > 0 ? 10U : 0U) + (counts.upper > 0 ? 26U : 0U) +
         (counts.lower > 0 ? 26U : 0U) + (counts.marks > 0 ? 2U : 0U);
}

bool is_integer_key(std::string_view text) noexcept {
  if (text.starts_with('-')) {
    text.remove_prefix(1);
  }
  return !text.empty() && text.size() <= 20 && std::ranges::all_of(text, is_ascii_digit);
}

bool passes_for_nanoid(std::string_view text) noexcept {
  if (text.size() < 8 || text.size() > 64 || !std::ranges::all_of(text, is_url_symbol)) {
    return false;
  }
  if (resembles_uuid(text) || resembles_ulid(text) || resembles_type_id(text)) {
    return false;
  }
  return text.size() == default_nanoid_length || looks_random(text);
}

}  // namespace idmill::detail
