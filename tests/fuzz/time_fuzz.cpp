// The reader of typed times: what it accepts is near the year typed, and survives being written.

#include <charconv>
#include <chrono>

#include "common/iso_time.hpp"
#include "fuzz/fuzz.hpp"
#include "text/iso8601.hpp"

namespace idmill::fuzz {
namespace {

int year_of(PreciseTime time) {
  return static_cast<int>(
      std::chrono::year_month_day(std::chrono::floor<std::chrono::days>(time)).year());
}

int typed_year(std::string_view text) {
  text.remove_prefix(text.starts_with('+') ? 1 : 0);
  int number = 0;
  const char* end = std::from_chars(text.data(), text.data() + text.size(), number).ptr;
  const bool has_month_and_day = end - text.data() > 6;
  return has_month_and_day ? number / 10'000 : number;
}

}  // namespace

void try_input(std::string_view text) {
  const std::optional<PreciseTime> time = app::read_iso_time(text);
  if (!time) {
    return;
  }
  // An offset can carry a time over New Year.
  require(std::abs(year_of(*time) - typed_year(text)) <= 1);
  if (year_of(*time) >= 0 && year_of(*time) < 20'000) {
    require(app::read_iso_time(detail::to_iso8601(*time, 7)) == time);
  }
}

}  // namespace idmill::fuzz
