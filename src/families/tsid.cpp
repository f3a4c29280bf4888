// f4b6a3's TSID: 64 bits, as 13 symbols of Crockford's base 32 or as a number.

#include <algorithm>
#include <array>

#include "families/parts.hpp"
#include "families/rows.hpp"
#include "text/symbols.hpp"

namespace idmill::detail {
namespace {

constexpr std::size_t tsid_size = 13;
constexpr Symbols tsid_symbols(crockford_digits, "a symbol of Crockford's base 32", true);

// Each application chooses how many of the 22 bits are its node, and the rest count.
constexpr auto tsid_fields = std::to_array<FieldShape>(
    {{"time", FieldRole::time, 42}, {"node_and_counter", FieldRole::other, 22}});

Result<AnyId> parse_tsid(const Family& family, std::string_view text) {
  const bool is_number = text.size() != tsid_size && is_integer_key(text);
  return is_number ? parse_decimal(family, text) : parse_packed(family, tsid_symbols, text);
}

std::string format_tsid(const AnyId& id) { return format_packed(rows::tsid, tsid_symbols, id); }

bool has_tsid_look(std::string_view text) noexcept {
  if (!tsid_symbols.spell(text, tsid_size)) {
    return false;
  }
  // Every ULID made from 2015 to 2039 starts with 01 and a letter.
  const bool cut_ulid = text.starts_with("01") && !is_ascii_digit(text[2]);
  const SymbolCounts counts = count_symbols(text);
  return !cut_ulid && !counts.mixed_case() && counts.hex < text.size();
}

}  // namespace

constexpr Family rows::tsid{
    .kind = Kind::tsid,
    .title = "TSID",
    .width = 8,
    .text_size = tsid_size,
    .made_from = MadeFrom::time,
    .numeric = true,
    .time_orders = {Order::bytes},
    .scale = {.epoch = start_of_year(2020), .since = start_of_year(2020) + std::chrono::days(30)},
    .fields = tsid_fields,
    .leading_pad = 1,
    .parse = parse_tsid,
    .format = format_tsid,
    .time = counted_time,
    .make = make_with_counted_time,
    .has_look = has_tsid_look};

}  // namespace idmill::detail
