#include "common/iso_time.hpp"

#include <date/date.h>

#include <algorithm>
#include <sstream>
#include <string>

#include "idmill/detail/scalar_text.hpp"

namespace idmill::app {
namespace {

constexpr std::string_view time_digits = "0123456789";

/// Returns whether the format takes all of the text.
bool read_format(const std::string& text, const std::string& format, date::sys_seconds& time) {
  std::istringstream in(text);
  return date::from_stream(in, format.c_str(), time) && in.peek() == std::char_traits<char>::eof();
}

/// Removes the decimals of the seconds from the text, and returns them.
PreciseTime::duration take_decimals(std::string& text) {
  const std::size_t point = text.find_first_of(".,");
  const bool after_seconds =
      point != std::string::npos && point > 6 &&
      std::count(text.begin(), text.begin() + std::ptrdiff_t(point), ':') == 2;
  if (!after_seconds) {
    return {};
  }
  const std::size_t end = std::min(text.find_first_not_of(time_digits, point + 1), text.size());
  std::string decimals = text.substr(point + 1, end - point - 1);
  decimals.resize(7, '0');
  text.erase(point, end - point);
  return PreciseTime::duration(std::stoll(decimals));
}

/// Spells the zone as a numeric offset with its sign, as in "…T10:00+00".
void spell_zone(std::string& text) {
  for (const std::string_view utc : {"Z", " UTC"}) {
    if (text.ends_with(utc)) {
      text.replace(text.size() - utc.size(), utc.size(), "+00");
    }
  }
}

}  // namespace

std::optional<PreciseTime> read_iso_time(std::string_view text) {
  constexpr std::size_t longest = 64;
  // inspect prints the years past 9999 as +010889.
  text.remove_prefix(text.starts_with("+0") ? 2 : 0);
  const std::size_t year_digits = text.find_first_not_of(time_digits);
  if (text.size() > longest || year_digits < 4 || (year_digits == 5 && text[0] > '2')) {
    return std::nullopt;
  }
  std::string upper(text);
  std::ranges::transform(upper, upper.begin(), detail::ascii_upper);
  spell_zone(upper);
  const std::size_t clock = upper.find_first_of("T ");
  if (clock != std::string::npos) {
    upper[clock] = 'T';
  }
  const PreciseTime::duration decimals = take_decimals(upper);
  // The library reads an offset without a sign too, which would take a stray digit for one.
  const std::size_t sign = upper.find_first_of("+-", clock);
  const bool has_colon = upper.find(':', sign) != std::string::npos;
  const std::string offset = has_colon ? " %Ez" : " %z";
  const std::string zone = sign == std::string::npos ? "" : offset;
  for (const char* format : {"%5Y-%m-%dT%T", "%5Y-%m-%dT%R", "%5Y-%m-%d", "%Y/%m/%dT%T",
                             "%Y/%m/%dT%R", "%Y/%m/%d", "%Y%m%dT%H%M%S"}) {
    if (date::sys_seconds time; read_format(upper, format + zone, time)) {
      return time + decimals;
    }
  }
  return std::nullopt;
}

}  // namespace idmill::app
