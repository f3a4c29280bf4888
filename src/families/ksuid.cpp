// Segment's KSUID: seconds since May 2014 and 128 random bits, as one number of 27 base-62 digits.

#include <array>

#include "families/parts.hpp"
#include "families/rows.hpp"
#include "text/symbols.hpp"

namespace idmill::detail {
namespace {

constexpr std::size_t ksuid_width = 20;
constexpr std::size_t ksuid_size = 27;
constexpr Symbols ksuid_symbols("0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz",
                                "a letter or a digit");
constexpr Timestamp ksuid_epoch = at_unix_ms(1'400'000'000'000);
constexpr auto ksuid_fields = std::to_array<FieldShape>(
    {{"timestamp", FieldRole::time, 32}, {"payload", FieldRole::random, 128}});

/// The number in 32-bit limbs, the most significant first. Three digits are handled at a time.
using KsuidLimbs = std::array<std::uint32_t, ksuid_width / 4>;
constexpr std::uint64_t ksuid_base = ksuid_symbols.size();
constexpr std::size_t ksuid_step = 3;
constexpr std::uint64_t ksuid_step_base = ksuid_base * ksuid_base * ksuid_base;

constexpr BitRun limb_run(std::size_t index) { return {static_cast<int>(index) * 32, 32}; }

Result<AnyId> parse_ksuid(const Family& family, std::string_view text) {
  if (auto fault = ksuid_symbols.fault_in(text, ksuid_size)) {
    return *std::move(fault);
  }
  KsuidLimbs limbs{};
  for (std::size_t at = 0; at < ksuid_size; at += ksuid_step) {
    std::uint64_t carry = 0;
    for (const char c : text.substr(at, ksuid_step)) {
      carry = carry * ksuid_base + static_cast<std::uint64_t>(ksuid_symbols.value_of(c));
    }
    for (std::size_t i = limbs.size(); i-- > 0; carry >>= 32) {
      carry += limbs[i] * ksuid_step_base;
      limbs[i] = static_cast<std::uint32_t>(carry);
    }
    if (carry != 0) {
      return Failure{Errc::value_too_large, "larger than 160 bits", 0};
    }
  }
  std::array<std::uint8_t, ksuid_width> bytes{};
  for (std::size_t i = 0; i < limbs.size(); ++i) {
    write_bits(bytes, limb_run(i), limbs[i]);
  }
  return AnyId({}, family.kind, bytes);
}

std::string format_ksuid(const AnyId& id) {
  KsuidLimbs limbs{};
  for (std::size_t i = 0; i < limbs.size(); ++i) {
    limbs[i] = static_cast<std::uint32_t>(read_bits(id.bytes(), limb_run(i)));
  }
  std::string text(ksuid_size, '0');
  for (std::size_t at = ksuid_size; at > 0;) {
    std::uint64_t rest = 0;
    for (std::uint32_t& limb : limbs) {
      rest = rest << 32 | limb;
      limb = static_cast<std::uint32_t>(rest / ksuid_step_base);
      rest %= ksuid_step_base;
    }
    for (std::size_t i = 0; i < ksuid_step; ++i, rest /= ksuid_base) {
      text[--at] = ksuid_symbols[rest % ksuid_base];
    }
  }
  return text;
}

/// A ULID with a symbol too many spells a KSUID, but keeps to one case or starts with 01.
bool has_ksuid_look(std::string_view text) noexcept {
  return ksuid_symbols.spell(text, ksuid_size) && is_ascii_digit(text.front()) &&
         !text.starts_with("01") && count_symbols(text).mixed_case();
}

}  // namespace

constexpr Family rows::ksuid{.kind = Kind::ksuid,
                             .title = "KSUID",
                             .width = ksuid_width,
                             .text_size = ksuid_size,
                             .made_from = MadeFrom::time,
                             .generated = true,
                             .random_bits = 128,
                             .case_matters = true,
                             .time_orders = {Order::bytes},
                             .scale = {ksuid_epoch, std::chrono::seconds(1), ksuid_epoch},
                             .fields = ksuid_fields,
                             .parse = parse_ksuid,
                             .format = format_ksuid,
                             .time = counted_time,
                             .make = make_with_counted_time,
                             .has_look = has_ksuid_look,
                             .stands_out = true};

}  // namespace idmill::detail
