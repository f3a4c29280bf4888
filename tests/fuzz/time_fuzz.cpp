// The reader of typed times: what it accepts is near the year typed, and survives being written.

#include <charconv>
#include <chrono>

#include "fuzz/fuzz.hpp"
#include "text/iso8601.hpp"

namespace idmill::fuzz {
namespace {

int year_of(PreciseTime time) {
  return static_cast<int>(
      std::chrono::year_month_day(std::chrono::floor<std::chrono::days>(time)).year());
}

int typed_year(std::string_view text) {
  const std::string_view digits = text.starts_with('+') ? text.substr(1, 6) : text.substr(0, 4);
  int year = 0;
  std::from_chars(digits.data(), digits.data() + digits.size(), year);
  return year;
}

}  // namespace

void try_input(std::string_view text) {
  const std::optional<PreciseTime> time = detail::read_iso8601(text);
  if (!time) {
    return;
  }
  // An offset can carry a time over New Year.
  require(std::abs(year_of(*time) - typed_year(text)) <= 1);
  if (year_of(*time) >= 0 && year_of(*time) < 20'000) {
    require(detail::read_iso8601(detail::to_iso8601(*time, 7)) == time);
  }
}

}  // namespace idmill::fuzz
