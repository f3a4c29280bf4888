// Firebase's push id: Unix milliseconds and 72 random bits, in 64 symbols that sort as ASCII does.

#include <array>

#include "families/parts.hpp"
#include "families/rows.hpp"
#include "text/symbols.hpp"

namespace idmill::detail {
namespace {

constexpr std::size_t push_id_size = 20;
constexpr Symbols push_id_symbols(
    "-0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ_abcdefghijklmnopqrstuvwxyz",
    "a letter, a digit, - or _");
constexpr auto push_id_fields = std::to_array<FieldShape>(
    {{"timestamp", FieldRole::time, 48}, {"random", FieldRole::random, 72}});

Result<AnyId> parse_push_id(const Family& family, std::string_view text) {
  return parse_packed(family, push_id_symbols, text);
}

std::string format_push_id(const AnyId& id) {
  return format_packed(rows::push_id, push_id_symbols, id);
}

/// All start with a hyphen until the year 2109, as a flag does: -Non-interactive-run.
bool has_push_id_look(std::string_view text) noexcept {
  if (!text.starts_with('-') || !push_id_symbols.spell(text, push_id_size)) {
    return false;
  }
  const SymbolCounts counts = count_symbols(text);
  return looks_random(text) || (counts.upper > 4 && counts.lower > 0);
}

}  // namespace

constexpr Family rows::push_id{.kind = Kind::push_id,
                               .title = "Firebase push id",
                               .width = 15,
                               .text_size = push_id_size,
                               .made_from = MadeFrom::time,
                               .random_bits = 72,
                               .case_matters = true,
                               .time_orders = {Order::bytes},
                               .scale = {.since = start_of_year(2011)},
                               .fields = push_id_fields,
                               .parse = parse_push_id,
                               .format = format_push_id,
                               .time = counted_time,
                               .make = make_with_counted_time,
                               .has_look = has_push_id_look,
                               .stands_out = true};

}  // namespace idmill::detail
