// NEON, which every 64-bit ARM CPU has. Its table look-ups span up to four vectors, and each lane
// can shift by its own amount, to the right when that is negative.

#ifdef __aarch64__

#include <arm_neon.h>

#include <algorithm>

#include "text/kernels/kernel.hpp"
#include "text/kernels/lanes.hpp"
#include "text/kernels/scalar.hpp"

namespace idmill::detail::neon {
namespace {

uint8x16_t load(const void* from) noexcept {
  return vld1q_u8(static_cast<const std::uint8_t*>(from));
}

uint8x16x4_t load64(const void* from) noexcept {
  return vld1q_u8_x4(static_cast<const std::uint8_t*>(from));
}

void store(char* to, uint8x16_t bytes) noexcept {
  vst1q_u8(reinterpret_cast<std::uint8_t*>(to), bytes);
}

/// The vector whose lane i is `rule(i)`.
template <class Rule>
uint8x16_t vector(Rule /*rule*/) noexcept {
  static constexpr auto constant = lanes<16>(Rule{});
  return load(constant.data());
}

uint8x16_t shift(uint8x16_t bytes, uint8x16_t amounts) noexcept {
  return vshlq_u8(bytes, vreinterpretq_s8_u8(amounts));
}

/// The value of each character from '0' to 'o', and 0xff for all that are not digits.
uint8x16_t values_of(uint8x16_t chars, const std::array<std::int8_t, 256>& values) noexcept {
  return vqtbx4q_u8(vdupq_n_u8(0xff), load64(&values['0']), chars - vdupq_n_u8('0'));
}

/// 16 characters of a UUID's text, from the digits of its high nibbles and of its low ones.
template <int start>
void store_uuid_part(uint8x16x2_t digits, char* text) noexcept {
  const uint8x16_t spread = vector([](int i) {
    const int digit = digit_at_offset(start + i);
    return is_hyphen_at(start + i) ? no_lane : digit / 2 + digit % 2 * 16;
  });
  store(text + start, vqtbx2q_u8(vdupq_n_u8('-'), digits, spread));
}

void format_uuid(const std::uint8_t* id, char* text) noexcept {
  const uint8x16_t bytes = load(id);
  const uint8x16_t symbols = load(hex_digits.data());
  const uint8x16x2_t digits{
      {vqtbl1q_u8(symbols, vshrq_n_u8(bytes, 4)), vqtbl1q_u8(symbols, bytes & vdupq_n_u8(0xf))}};
  store_uuid_part<0>(digits, text);
  store_uuid_part<16>(digits, text);
  store_uuid_part<20>(digits, text);
}

/// Where a hex digit is among text [0 … 15] [16 … 31] [20 … 35].
constexpr int lane_of_digit(int digit) noexcept {
  const int offset = offset_of_digit(digit);
  return offset < 32 ? offset : offset + 12;
}

bool parse_uuid(const char* text, std::uint8_t* id) noexcept {
  const uint8x16x3_t chars{{load(text), load(text + 16), load(text + 20)}};
  const uint8x16_t high =
      values_of(vqtbl3q_u8(chars, vector([](int i) { return lane_of_digit(2 * i); })), hex_values);
  const uint8x16_t low = values_of(
      vqtbl3q_u8(chars, vector([](int i) { return lane_of_digit(2 * i + 1); })), hex_values);
  const uint8x16_t hyphens = vqtbl3q_u8(chars, vector([](int i) { return 8 + i % 4 * 5; }));
  if (vmaxvq_u8(vshrq_n_u8(high | low, 4) | (hyphens ^ vdupq_n_u8('-'))) != 0) {
    return false;
  }
  vst1q_u8(id, vsliq_n_u8(low, high, 4));
  return true;
}

// A digit lies in one byte or across two: the lower is shifted down, and the upper up to meet it.
template <int start>
void store_ulid_part(uint8x16_t bytes, char* text) noexcept {
  const uint8x16_t lower =
      vqtbl1q_u8(bytes, vector([](int i) { return byte_of_rank(ulid_digit_bit(start + i) / 8); }));
  const uint8x16_t upper = vqtbl1q_u8(
      bytes, vector([](int i) { return byte_of_rank(ulid_digit_bit(start + i) / 8 + 1); }));
  const uint8x16_t values =
      shift(lower, vector([](int i) { return -(ulid_digit_bit(start + i) % 8); })) |
      shift(upper, vector([](int i) { return 8 - ulid_digit_bit(start + i) % 8; }));
  const uint8x16x2_t symbols{{load(crockford_digits.data()), load(crockford_digits.data() + 16)}};
  store(text + start, vqtbl2q_u8(symbols, values & vdupq_n_u8(0x1f)));
}

void format_ulid(const std::uint8_t* id, char* text) noexcept {
  const uint8x16_t bytes = load(id);
  store_ulid_part<0>(bytes, text);
  store_ulid_part<ulid_second_half>(bytes, text);
}

uint8x16_t crockford_values_of(uint8x16_t chars) noexcept {
  return vqtbx1q_u8(values_of(chars, crockford_values), load(&crockford_values['p']),
                    chars - vdupq_n_u8('p'));
}

/// The digit that holds a byte's lowest bit, or the one that many `places` before it.
constexpr int digit_of_byte(int byte, int places) noexcept {
  return 25 - 8 * (15 - byte) / 5 - places;
}

/// What one of the three digits that can overlap a byte adds to it. The rest is shifted out.
template <int places>
uint8x16_t share_of_bytes(uint8x16x2_t values) noexcept {
  const uint8x16_t digits = vqtbl2q_u8(
      values, vector([](int byte) {
        const int digit = digit_of_byte(byte, places);
        return digit < 16 ? digit
                          : digit - ulid_second_half + 16;  // Digit -1 is no lane, and gives 0.
      }));
  return shift(digits, vector([](int byte) {
                 return ulid_digit_bit(digit_of_byte(byte, places)) - 8 * (15 - byte);
               }));
}

bool parse_ulid(const char* text, std::uint8_t* id) noexcept {
  const uint8x16x2_t values{
      {crockford_values_of(load(text)), crockford_values_of(load(text + ulid_second_half))}};
  const uint8x16_t faults = (values.val[0] & vector([](int i) { return ulid_forbidden_bits(i); })) |
                            vshrq_n_u8(values.val[1], 5);
  if (vmaxvq_u8(faults) != 0) {
    return false;
  }
  vst1q_u8(id, share_of_bytes<0>(values) | share_of_bytes<1>(values) | share_of_bytes<2>(values));
  return true;
}

std::size_t encode_symbols(const SymbolTable& table, const std::uint8_t* random, std::size_t count,
                           char* out) noexcept {
  // NEON cannot close the gaps that dropped bytes leave.
  if (count < 16 || !table.repeats_every(64)) {
    return encode_each(table, random, count, out);
  }
  const uint8x16x4_t symbols = load64(table.symbols.data());
  for (std::size_t done = 0; done < count; done += 16) {
    // The last block steps back to end with the buffer, and writes some symbols again.
    const std::size_t at = std::min(done, count - 16);
    store(out + at, vqtbl4q_u8(symbols, load(random + at) & vdupq_n_u8(63)));
  }
  return count;
}

}  // namespace

constinit const Kernel kernel =
    kernel_of<format_uuid, format_ulid, parse_uuid, parse_ulid>(encode_symbols, "neon");

}  // namespace idmill::detail::neon

#endif
