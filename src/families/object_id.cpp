// MongoDB's ObjectId: Unix seconds, five bytes that a process draws once, and a counter, in hex.

#include <array>

#include "families/parts.hpp"
#include "families/rows.hpp"
#include "text/symbols.hpp"

namespace idmill::detail {
namespace {

constexpr std::size_t object_id_size = 24;
constexpr Symbols object_id_symbols(hex_digits, "a hex digit", true);

// Drivers from before 2018 put a hash of the host's name and the process id in the middle.
constexpr auto object_id_fields = std::to_array<FieldShape>({{"timestamp", FieldRole::time, 32},
                                                             {"process", FieldRole::node, 40},
                                                             {"counter", FieldRole::sequence, 24}});

Result<AnyId> parse_object_id(const Family& family, std::string_view text) {
  return parse_packed(family, object_id_symbols, text);
}

std::string format_object_id(const AnyId& id) {
  return format_packed(rows::object_id, object_id_symbols, id);
}

/// Digits alone are an account number.
bool has_object_id_look(std::string_view text) noexcept {
  return object_id_symbols.spell(text, object_id_size) && count_symbols(text).digits < text.size();
}

}  // namespace

constexpr Family rows::object_id{
    .kind = Kind::object_id,
    .title = "MongoDB ObjectId",
    .width = 12,
    .text_size = object_id_size,
    .made_from = MadeFrom::time,
    .generated = true,
    .time_orders = {Order::bytes},
    .scale = {.tick = std::chrono::seconds(1), .since = start_of_year(2008)},
    .fields = object_id_fields,
    .parse = parse_object_id,
    .format = format_object_id,
    .time = counted_time,
    .make = make_with_counted_time,
    .has_look = has_object_id_look,
    .stands_out = true};

}  // namespace idmill::detail
