// Both are lower-case base 36, and defined as text, which is therefore their value. A CUID is `c`,
// Unix milliseconds, a counter, a fingerprint of its host and random symbols. A CUID2 is a letter
// and a hash of random bits.

#include <algorithm>
#include <array>

#include "families/parts.hpp"
#include "families/rows.hpp"
#include "text/fault.hpp"
#include "text/symbols.hpp"

namespace idmill::detail {
namespace {

constexpr Symbols cuid_symbols("0123456789abcdefghijklmnopqrstuvwxyz",
                               "a digit or a lower-case letter");
constexpr std::size_t cuid_size = 25;
constexpr std::size_t cuid_time_size = 8;
/// 36 to the power of 8, which lasts until 2059.
constexpr std::uint64_t cuid_ticks = 2'821'109'907'456;
constexpr std::size_t shortest_cuid2 = 2;
constexpr std::size_t usual_cuid2_size = 24;

constexpr auto cuid_fields = std::to_array<FieldShape>({{"letter", FieldRole::prefix, 1 * 8},
                                                        {"timestamp", FieldRole::time, 8 * 8},
                                                        {"counter", FieldRole::sequence, 4 * 8},
                                                        {"fingerprint", FieldRole::node, 4 * 8},
                                                        {"random", FieldRole::random, 8 * 8}});

Result<AnyId> text_as_value(const Family& family, std::string_view text, std::size_t size) {
  if (auto fault = cuid_symbols.fault_in(text, size)) {
    return *std::move(fault);
  }
  return AnyId({}, family.kind, {reinterpret_cast<const std::uint8_t*>(text.data()), size});
}

std::string value_as_text(const AnyId& id) { return {id.bytes().begin(), id.bytes().end()}; }

Result<AnyId> parse_cuid(const Family& family, std::string_view text) {
  return text.starts_with('c') ? text_as_value(family, text, cuid_size)
                               : expected_at(text, 0, "'c'");
}

std::optional<PreciseTime> cuid_time(const Family& /*family*/, const AnyId& id) {
  std::int64_t milliseconds = 0;
  for (const std::uint8_t symbol : id.bytes().subspan(1, cuid_time_size)) {
    milliseconds = milliseconds * 36 + cuid_symbols.value_of(static_cast<char>(symbol));
  }
  return at_unix_ms(milliseconds);
}

/// Its symbols stand for no whole number of bits, so each one after the time takes a byte of `rest`
/// if there is one.
Result<AnyId> make_cuid(const Family& family, PreciseTime time,
                        std::span<const std::uint8_t> rest) {
  const Result<std::uint64_t> ticks = ticks_at(family, time, cuid_ticks);
  if (!ticks) {
    return ticks.error();
  }
  std::string text(cuid_size, '0');
  std::ranges::transform(rest.first(std::min(rest.size(), cuid_size)), text.begin(),
                         [](std::uint8_t byte) { return cuid_symbols[byte % 36U]; });
  text.front() = 'c';
  std::uint64_t left = *ticks;
  for (std::size_t at = cuid_time_size; at > 0; --at, left /= 36) {
    text[at] = cuid_symbols[left % 36];
  }
  return text_as_value(family, text, cuid_size);
}

/// A word has no digit.
bool has_cuid_look(std::string_view text) noexcept {
  return text.starts_with('c') && cuid_symbols.spell(text, cuid_size) &&
         std::ranges::any_of(text, is_ascii_digit);
}

Result<AnyId> parse_cuid2(const Family& family, std::string_view text) {
  if (text.empty() || !is_ascii_lower(text.front())) {
    return expected_at(text, 0, "a lower-case letter");
  }
  return text_as_value(family, text, std::clamp(text.size(), shortest_cuid2, AnyId::max_size));
}

bool has_cuid2_look(std::string_view text) noexcept {
  if (!cuid_symbols.spell(text, usual_cuid2_size) || !is_ascii_lower(text.front())) {
    return false;
  }
  const SymbolCounts counts = count_symbols(text);
  return counts.digits > 0 && counts.hex + 2 < text.size();
}

}  // namespace

constexpr Family rows::cuid{.kind = Kind::cuid,
                            .title = "CUID",
                            .text_size = cuid_size,
                            .made_from = MadeFrom::time,
                            .time_orders = {Order::bytes},
                            .scale = {.since = start_of_year(2012)},
                            .fields = cuid_fields,
                            .parse = parse_cuid,
                            .format = value_as_text,
                            .time = cuid_time,
                            .make = make_cuid,
                            .has_look = has_cuid_look,
                            .stands_out = true};

constexpr Family rows::cuid2{.kind = Kind::cuid2,
                             .title = "CUID2",
                             .text_size = usual_cuid2_size,
                             .made_from = MadeFrom::random,
                             .random_bits = 123,
                             .parse = parse_cuid2,
                             .format = value_as_text,
                             .has_look = has_cuid2_look};

}  // namespace idmill::detail
