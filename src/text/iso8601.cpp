#include "text/iso8601.hpp"

#include <array>
#include <chrono>
#include <cstdint>
#include <cstring>

namespace idmill::detail {
namespace {

constexpr auto digit_pairs = [] {
  std::array<std::array<char, 2>, 100> pairs{};
  for (std::size_t i = 0; i < pairs.size(); ++i) {
    pairs[i] = {static_cast<char>('0' + i / 10), static_cast<char>('0' + i % 10)};
  }
  return pairs;
}();

char* write_pair(char* out, std::uint32_t value) noexcept {
  std::memcpy(out, digit_pairs[value].data(), 2);
  return out + 2;
}

char* write_field(char* out, char before, std::uint32_t value) noexcept {
  *out = before;
  return write_pair(out + 1, value);
}

}  // namespace

char* write_iso8601(PreciseTime time, int decimals, char* out) noexcept {
  const auto day = std::chrono::floor<std::chrono::days>(time);
  const std::chrono::year_month_day date(day);
  const auto ticks = static_cast<std::uint64_t>((time - day).count());
  const auto seconds = static_cast<std::uint32_t>(ticks / PreciseTime::period::den);
  const auto fraction = static_cast<std::uint32_t>(ticks % PreciseTime::period::den);
  const auto year = static_cast<std::uint32_t>(static_cast<int>(date.year()));
  if (year > 9999) {
    out = write_field(out, '+', year / 10'000 % 100);
  }
  out = write_pair(write_pair(out, year / 100 % 100), year % 100);
  out = write_field(out, '-', static_cast<unsigned>(date.month()));
  out = write_field(out, '-', static_cast<unsigned>(date.day()));
  out = write_field(out, 'T', seconds / 3600);
  out = write_field(out, ':', seconds / 60 % 60);
  out = write_field(out, ':', seconds % 60);
  // All seven decimals are written, and the Z goes over the first that is not wanted.
  char* end = decimals == 0 ? out : out + 1 + decimals;
  out = write_field(out, '.', fraction / 100'000);
  out = write_pair(write_pair(out, fraction / 1000 % 100), fraction / 10 % 100);
  *out = static_cast<char>('0' + fraction % 10);
  *end = 'Z';
  return end + 1;
}

std::string to_iso8601(PreciseTime time, int decimals) {
  std::array<char, max_iso8601_size> text{};
  return {text.data(), write_iso8601(time, decimals, text.data())};
}

}  // namespace idmill::detail
