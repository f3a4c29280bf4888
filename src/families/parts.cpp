#include "families/parts.hpp"

#include <algorithm>
#include <bit>
#include <charconv>

#include "text/fault.hpp"
#include "text/iso8601.hpp"
#include "text/written_numbers.hpp"

namespace idmill::detail {
namespace {

constexpr std::uint64_t low_bits(int count) noexcept { return (std::uint64_t{1} << count) - 1; }

}  // namespace

BitRun bits_with_role(const Family& family, FieldRole role) noexcept {
  BitRun run;
  for (const FieldShape& field : family.fields) {
    if (field.role == role) {
      run.bits += field.bits;
    } else if (run.bits == 0) {
      run.first += field.bits;
    }
  }
  return run;
}

std::uint64_t read_bits(std::span<const std::uint8_t> bytes, BitRun run) noexcept {
  const int end = run.first + run.bits;
  std::uint64_t word = 0;
  for (int at = run.first / 8; at * 8 < end; ++at) {
    word = word << 8 | bytes[static_cast<std::size_t>(at)];
  }
  return (word >> (-end & 7)) & low_bits(run.bits);
}

void write_bits(std::span<std::uint8_t> bytes, BitRun run, std::uint64_t value) noexcept {
  const int end = run.first + run.bits;
  std::uint64_t mask = low_bits(run.bits) << (-end & 7);
  value = (value << (-end & 7)) & mask;
  for (auto at = static_cast<std::size_t>(end + 7) / 8; mask != 0; mask >>= 8, value >>= 8) {
    --at;
    bytes[at] = static_cast<std::uint8_t>((bytes[at] & ~mask) | value);
  }
}

std::optional<PreciseTime> counted_time(const Family& family, const AnyId& id) {
  const std::uint64_t ticks = read_bits(id.bytes(), bits_with_role(family, FieldRole::time));
  return family.scale.epoch + static_cast<std::int64_t>(ticks) * family.scale.tick;
}

Result<std::uint64_t> ticks_at(const Family& family, PreciseTime time, std::uint64_t limit) {
  const auto& [epoch, tick, since] = family.scale;
  const PreciseTime end = epoch + static_cast<std::int64_t>(limit) * tick;
  if (time < epoch || time >= end) {
    const int decimals = family.time_decimals();
    return Failure{Errc::time_out_of_range, "the time is out of range: this kind of id holds " +
                                                to_iso8601(epoch, decimals) + " to " +
                                                to_iso8601(end - tick, decimals)};
  }
  return static_cast<std::uint64_t>((time - epoch) / tick);
}

Result<AnyId> make_with_counted_time(const Family& family, PreciseTime time,
                                     std::span<const std::uint8_t> rest) {
  const BitRun run = bits_with_role(family, FieldRole::time);
  const Result<std::uint64_t> ticks = ticks_at(family, time, low_bits(run.bits) + 1);
  if (!ticks) {
    return ticks.error();
  }
  IdBuffer bytes{};
  std::ranges::copy(rest, bytes.begin());
  write_bits(bytes, {0, run.first + run.bits}, *ticks);
  return AnyId({}, family.kind, std::span(bytes).first(family.width));
}

bool Symbols::spell(std::string_view text, std::size_t size) const noexcept {
  return text.size() == size && std::ranges::all_of(text, [&](char c) { return value_of(c) >= 0; });
}

std::optional<Failure> Symbols::fault_in(std::string_view text, std::size_t size) const {
  for (std::size_t at = 0; at < size; ++at) {
    if (at == text.size() || value_of(text[at]) < 0) {
      return expected_at(text, at, wanted_);
    }
  }
  return text.size() > size ? std::optional(too_long_at(text, size)) : std::nullopt;
}

Result<AnyId> parse_packed(const Family& family, const Symbols& symbols, std::string_view text) {
  if (auto fault = symbols.fault_in(text, family.text_size)) {
    return *std::move(fault);
  }
  const int step = std::countr_zero(symbols.size());
  if (symbols.value_of(text.front()) >> (step - family.leading_pad) != 0) {
    return Failure{Errc::value_too_large,
                   "larger than " + std::to_string(family.width * 8) + " bits", 0};
  }
  IdBuffer bytes{};
  std::size_t size = 0;
  std::uint64_t word = 0;
  int held = -family.leading_pad;
  for (const char c : text) {
    word = word << step | static_cast<std::uint64_t>(symbols.value_of(c));
    held += step;
    if (held >= 8) {
      held -= 8;
      bytes[size++] = static_cast<std::uint8_t>(word >> held);
    }
  }
  if ((word & low_bits(held)) != 0) {
    return expected_at(text, text.size() - 1,
                       "a last symbol that ends in " + std::to_string(held) + " zero bits");
  }
  return AnyId({}, family.kind, std::span(bytes).first(size));
}

std::string format_packed(const Family& family, const Symbols& symbols, const AnyId& id) {
  const int step = std::countr_zero(symbols.size());
  std::string text;
  text.reserve(family.text_size);
  std::uint64_t word = 0;
  int held = family.leading_pad;
  for (const std::uint8_t byte : id.bytes()) {
    word = word << 8 | byte;
    for (held += 8; held >= step; held -= step) {
      text += symbols[(word >> (held - step)) & low_bits(step)];
    }
  }
  if (held > 0) {
    text += symbols[(word << (step - held)) & low_bits(step)];
  }
  return text;
}

Result<AnyId> parse_decimal(const Family& family, std::string_view text) {
  std::uint64_t number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  const auto offset = static_cast<std::size_t>(end - text.data());
  if (text.empty() || offset < text.size()) {
    const auto fault = null_fault(text);
    return fault ? *fault
                 : number_fault(text).value_or(expected_at(text, offset, "a decimal digit"));
  }
  if (error != std::errc{}) {
    return Failure{Errc::value_too_large, "larger than 64 bits", 0};
  }
  return to_any_id(number, family.kind);
}

}  // namespace idmill::detail
