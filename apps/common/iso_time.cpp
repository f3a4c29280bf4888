#include "common/iso_time.hpp"

// Once it has inlined date::from_stream, g++ 12 sees a variable in it as unset.
#pragma GCC diagnostic push
#ifndef __clang__
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#endif
#include <date/date.h>
#pragma GCC diagnostic pop

#include <algorithm>
#include <initializer_list>
#include <sstream>
#include <string>

#include "idmill/detail/scalar_text.hpp"

namespace idmill::app {
namespace {

constexpr std::string_view time_digits = "0123456789";

/// By the first format that takes all of the text.
std::optional<date::sys_seconds> read_formats(const std::string& text,
                                              std::initializer_list<const char*> formats) {
  for (const char* format : formats) {
    std::istringstream in(text);
    date::sys_seconds time;
    if (date::from_stream(in, format, time) && in.peek() == std::char_traits<char>::eof()) {
      return time;
    }
  }
  return std::nullopt;
}

/// Removes the zone from a time of day, and returns its offset. The library's own %z would take
/// +99:99, or a stray digit, for one.
std::optional<std::chrono::seconds> take_offset(std::string& clock) {
  const std::size_t start = std::min(clock.find_first_of(" +-Z"), clock.size());
  const std::string zone =
      clock.substr(std::min(clock.find_first_not_of(' ', start), clock.size()));
  clock.erase(start);
  if (zone.empty() || zone == "Z" || zone == "UTC") {
    return std::chrono::seconds(0);
  }
  const auto offset = read_formats("1970-01-01T" + zone.substr(1), {"%FT%R", "%FT%H%M", "%FT%H"});
  if (!offset || (zone[0] != '+' && zone[0] != '-') || zone.size() == 4) {
    return std::nullopt;
  }
  return offset->time_since_epoch() * (zone[0] == '+' ? 1 : -1);
}

/// Removes the decimals of the seconds from a time of day, and returns them.
PreciseTime::duration take_decimals(std::string& clock) {
  const std::size_t point = clock.find_first_of(".,");
  if (point == std::string::npos || std::ranges::count(clock, ':') != 2 ||
      clock.find_first_not_of(time_digits, point + 1) != std::string::npos) {
    return {};
  }
  std::string decimals = clock.substr(point + 1);
  decimals.resize(7, '0');
  clock.erase(point);
  return PreciseTime::duration(std::stoll(decimals));
}

}  // namespace

std::optional<PreciseTime> read_iso_time(std::string_view text) {
  // inspect prints the years past 9999 as +010889.
  text.remove_prefix(text.starts_with("+0") ? 2 : 0);
  const std::size_t year_digits = text.find_first_not_of(time_digits);
  if (year_digits < 4 || (year_digits == 5 && text[0] != '1')) {
    return std::nullopt;
  }
  std::string upper(text);
  std::ranges::transform(upper, upper.begin(), detail::ascii_upper);
  const std::size_t separator = upper.find_first_of("T ");
  std::string clock = separator == std::string::npos ? "00:00" : upper.substr(separator + 1);
  const auto offset = take_offset(clock);
  const PreciseTime::duration decimals = take_decimals(clock);
  const auto time =
      read_formats(upper.substr(0, separator) + 'T' + clock,
                   {"%5Y-%m-%dT%T", "%5Y-%m-%dT%R", "%Y/%m/%dT%T", "%Y/%m/%dT%R", "%Y%m%dT%H%M%S"});
  return time && offset ? std::optional(*time - *offset + decimals) : std::nullopt;
}

}  // namespace idmill::app
