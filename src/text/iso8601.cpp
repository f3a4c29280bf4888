#include "text/iso8601.hpp"

#include <array>
#include <chrono>
#include <cstdint>

namespace idmill::detail {
namespace {

char* write_padded(char* out, std::int64_t value, int width, char after) noexcept {
  auto rest = static_cast<std::uint32_t>(value);
  for (int i = width - 1; i >= 0; --i, rest /= 10) {
    out[i] = static_cast<char>('0' + rest % 10);
  }
  out[width] = after;
  return out + width + 1;
}

}  // namespace

char* write_iso8601(PreciseTime time, int decimals, char* out) noexcept {
  const auto day = std::chrono::floor<std::chrono::days>(time);
  const std::chrono::year_month_day date(day);
  const std::chrono::hh_mm_ss clock(time - day);
  const int year = static_cast<int>(date.year());
  if (year > 9999) {
    *out++ = '+';
  }
  out = write_padded(out, year, year > 9999 ? 6 : 4, '-');
  out = write_padded(out, static_cast<unsigned>(date.month()), 2, '-');
  out = write_padded(out, static_cast<unsigned>(date.day()), 2, 'T');
  out = write_padded(out, clock.hours().count(), 2, ':');
  out = write_padded(out, clock.minutes().count(), 2, ':');
  out = write_padded(out, clock.seconds().count(), 2, decimals == 0 ? 'Z' : '.');
  if (decimals == 0) {
    return out;
  }
  std::int64_t fraction = clock.subseconds().count();
  for (int digits = 7; digits > decimals; --digits) {
    fraction /= 10;
  }
  return write_padded(out, fraction, decimals, 'Z');
}

std::string to_iso8601(PreciseTime time, int decimals) {
  std::array<char, max_iso8601_size> text{};
  return {text.data(), write_iso8601(time, decimals, text.data())};
}

}  // namespace idmill::detail
