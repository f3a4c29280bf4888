// rs/xid: the bytes of an early ObjectId, as 20 symbols of lower-case base32hex.

#include <array>

#include "families/parts.hpp"
#include "families/rows.hpp"
#include "text/symbols.hpp"

namespace idmill::detail {
namespace {

constexpr std::size_t xid_size = 20;
constexpr Symbols xid_symbols("0123456789abcdefghijklmnopqrstuv", "a digit or a letter a to v");
constexpr auto xid_fields = std::to_array<FieldShape>({{"timestamp", FieldRole::time, 32},
                                                       {"machine", FieldRole::node, 24},
                                                       {"process", FieldRole::node, 16},
                                                       {"counter", FieldRole::sequence, 24}});

Result<AnyId> parse_xid(const Family& family, std::string_view text) {
  return parse_packed(family, xid_symbols, text);
}

std::string format_xid(const AnyId& id) { return format_packed(rows::xid, xid_symbols, id); }

/// Hex digits alone are a digest, and letters that end in -ing a word: "counterdemonstrating".
bool has_xid_look(std::string_view text) noexcept {
  if (!xid_symbols.spell(text, xid_size) || !(text.ends_with('0') || text.ends_with('g'))) {
    return false;
  }
  const SymbolCounts counts = count_symbols(text);
  return counts.hex < text.size() && (counts.digits > 0 || !text.ends_with("ing"));
}

}  // namespace

constexpr Family rows::xid{.kind = Kind::xid,
                           .title = "XID",
                           .width = 12,
                           .text_size = xid_size,
                           .made_from = MadeFrom::time,
                           .generated = true,
                           .time_orders = {Order::bytes},
                           .scale = {.tick = std::chrono::seconds(1), .since = start_of_year(2010)},
                           .fields = xid_fields,
                           .parse = parse_xid,
                           .format = format_xid,
                           .time = counted_time,
                           .make = make_with_counted_time,
                           .has_look = has_xid_look,
                           .stands_out = true};

}  // namespace idmill::detail
