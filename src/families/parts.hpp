#pragma once

// What the rows share: fields of bits, and text in which each symbol stands for as many of them.

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "families/family.hpp"
#include "idmill/detail/scalar_text.hpp"

namespace idmill::detail {

using IdBuffer = std::array<std::uint8_t, AnyId::max_size>;

constexpr Timestamp at_unix_ms(std::int64_t milliseconds) noexcept {
  return Timestamp(std::chrono::milliseconds(milliseconds));
}

/// Where a field lies, counted from the most significant bit.
struct BitRun {
  int first = 0;
  int bits = 0;
};

/// All the fields with this role, which must be neighbours. It has no bits when there are none.
BitRun bits_with_role(const Family& family, FieldRole role) noexcept;

/// A run has at most 56 bits.
std::uint64_t read_bits(std::span<const std::uint8_t> bytes, BitRun run) noexcept;
void write_bits(std::span<std::uint8_t> bytes, BitRun run, std::uint64_t value) noexcept;

/// `time` and `make` for a kind whose time field counts ticks from its epoch.
std::optional<PreciseTime> counted_time(const Family& family, const AnyId& id);
Result<AnyId> make_with_counted_time(const Family& family, PreciseTime time,
                                     std::span<const std::uint8_t> rest);

/// The whole ticks since the epoch. Fails with Errc::time_out_of_range unless fewer than `limit`.
Result<std::uint64_t> ticks_at(const Family& family, PreciseTime time, std::uint64_t limit);

class Symbols {
 public:
  /// `wanted` follows "expected" in a message. With `any_case`, both cases of a letter are read.
  constexpr Symbols(std::string_view symbols, std::string_view wanted, bool any_case = false)
      : symbols_(symbols), wanted_(wanted), values_(caseless_values(any_case ? symbols : "")) {
    for (std::size_t i = 0; i < symbols.size(); ++i) {
      values_[static_cast<unsigned char>(symbols[i])] = static_cast<std::int8_t>(i);
    }
  }

  constexpr std::size_t size() const noexcept { return symbols_.size(); }
  constexpr char operator[](std::uint64_t value) const noexcept {
    return symbols_[static_cast<std::size_t>(value)];
  }
  /// -1 for any other character.
  constexpr int value_of(char c) const noexcept { return values_[static_cast<unsigned char>(c)]; }

  /// Whether the text is `size` of these symbols.
  bool spell(std::string_view text, std::size_t size) const noexcept;
  /// What is wrong with it otherwise.
  std::optional<Failure> fault_in(std::string_view text, std::size_t size) const;

 private:
  std::string_view symbols_;
  std::string_view wanted_;
  std::array<std::int8_t, 256> values_;
};

/// For 16, 32 or 64 symbols. The bits that pad the text, before or after the id's, must be zero.
Result<AnyId> parse_packed(const Family& family, const Symbols& symbols, std::string_view text);
std::string format_packed(const Family& family, const Symbols& symbols, const AnyId& id);

/// Decimal digits, up to 2^64 - 1.
Result<AnyId> parse_decimal(const Family& family, std::string_view text);

}  // namespace idmill::detail
