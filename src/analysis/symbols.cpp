#include "analysis/symbols.hpp"

#include <algorithm>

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

}  // namespace

std::size_t common_alphabet_size(const SymbolCounts& counts) noexcept {
  const std::size_t letters = counts.upper + counts.lower;
  if (counts.marks == 0 && !counts.mixed_case() && counts.hex == counts.digits + letters) {
    return letters == 0 ? 10 : 16;
  }
  return (counts.digits > 0 ? 10U : 0U) + (counts.upper > 0 ? 26U : 0U) +
         (counts.lower > 0 ? 26U : 0U) + (counts.marks > 0 ? 2U : 0U);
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
