#include "common/values.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <optional>
#include <string>

#include "common/command.hpp"
#include "common/output.hpp"
#include "idmill/detail/scalar_text.hpp"
#include "text/iso8601.hpp"

namespace idmill::app {
namespace {

[[noreturn]] void refuse_value(std::string_view option, std::string_view text,
                               const std::string& wanted) {
  throw UsageError(std::string(option) + ": '" + std::string(text) + "' is not " + wanted);
}

template <class Number>
std::optional<Number> read_number(std::string_view text) {
  std::string digits(text);
  std::erase(digits, '_');
  Number value{};
  const char* last = digits.data() + digits.size();
  const auto [end, error] = std::from_chars(digits.data(), last, value);
  const bool good = error == std::errc{} && end == last && std::isfinite(value);
  return good ? std::optional(value) : std::nullopt;
}

std::string lowered(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) {
    c = detail::ascii_lower(c);
  }
  return lower;
}

std::optional<double> seconds_in(std::string_view unit) {
  struct Unit {
    std::array<std::string_view, 3> words;
    double seconds;
  };
  static constexpr auto units = std::to_array<Unit>({
      {{"ms", "msec", "millisecond"}, 0.001},
      {{"s", "sec", "second"}, 1},
      {{"m", "min", "minute"}, 60},
      {{"h", "hr", "hour"}, 3600},
      {{"d", "day", "day"}, 86'400},
      {{"w", "wk", "week"}, 604'800},
      {{"mo", "mon", "month"}, std::chrono::seconds(std::chrono::months(1)).count()},
      {{"y", "yr", "year"}, std::chrono::seconds(std::chrono::years(1)).count()},
  });
  // A month to some, and a minute to others.
  if (unit == "M") {
    return std::nullopt;
  }
  std::string word = lowered(unit);
  if (word.size() > 2 && word.ends_with('s')) {
    word.pop_back();
  }
  for (const auto& [words, seconds] : units) {
    if (word == words[0] || word == words[1] || word == words[2]) {
      return seconds;
    }
  }
  return std::nullopt;
}

/// In much of the world 1.500 means fifteen hundred.
void refuse_thousands_point(std::string_view option, std::string_view number) {
  const std::size_t point = number.find('.');
  if (point >= 1 && point <= 3 && number.size() == point + 4 && !number.starts_with('0') &&
      number.find_first_of("eE") == std::string_view::npos) {
    const std::string whole(number.substr(0, point));
    const std::string fraction(number.substr(point + 1));
    throw UsageError(std::string(option) + ": '" + std::string(number) + "' is ambiguous; write " +
                     whole + fraction + " or " + whole + "." + fraction + "0");
  }
}

/// Digits alone are milliseconds, but 2026, 20260302 and Unix seconds are seldom meant so.
void warn_of_unlikely_milliseconds(std::string_view option, std::string_view text, Timestamp time) {
  constexpr std::array<std::size_t, 4> compact_date_sizes{4, 6, 8, 14};
  const bool like_date = (text.starts_with("19") || text.starts_with("20")) &&
                         std::ranges::count(compact_date_sizes, text.size()) != 0;
  const bool like_seconds = text.size() == 10 && !text.starts_with('-');
  if (like_date || like_seconds) {
    report(std::string(option) + ": '" + std::string(text) + "' is read as Unix milliseconds, " +
           detail::to_iso8601(time) +
           (like_date ? "; write a date as 2026-03-02" : "; for seconds, append 000"));
  }
}

}  // namespace

std::uint64_t parse_count(std::string_view option, std::string_view text, std::uint64_t least,
                          std::uint64_t most) {
  auto count = read_number<std::uint64_t>(text);
  // Only with an exponent: in much of the world 1.000 means a thousand.
  if (!count && text.find_first_of("eE") != std::string_view::npos) {
    constexpr double most_exact = 0x1p53;
    const double value = read_number<double>(text).value_or(-1);
    if (value >= 0 && value <= most_exact && value == std::floor(value)) {
      count = static_cast<std::uint64_t>(value);
    }
  }
  if (!count || *count < least || *count > most) {
    refuse_value(option, text,
                 "a whole number from " + std::to_string(least) + " to " + std::to_string(most));
  }
  return *count;
}

double parse_number(std::string_view option, std::string_view text) {
  const auto value = read_number<double>(text);
  if (!value) {
    refuse_value(option, text, "a number such as 0.5 or 1e-9");
  }
  return *value;
}

PreciseTime parse_precise_time(std::string_view option, std::string_view text) {
  if (lowered(text) == "now") {
    return std::chrono::floor<PreciseTime::duration>(std::chrono::system_clock::now());
  }
  if (const auto milliseconds = read_number<double>(text);
      milliseconds && text.find_first_not_of("-0123456789") == std::string_view::npos) {
    // PreciseTime ends a little further out.
    constexpr double farthest = 9e14;
    if (std::abs(*milliseconds) > farthest) {
      refuse_value(option, text, "a time in milliseconds: it is out of range");
    }
    const Timestamp time(std::chrono::milliseconds(static_cast<std::int64_t>(*milliseconds)));
    warn_of_unlikely_milliseconds(option, text, time);
    return time;
  }
  const auto time = detail::read_iso8601(text);
  if (!time) {
    refuse_value(option, text,
                 "a time. Write the year first (2026-03-02, 2026-03-02T14:30:00+01:00), now, or "
                 "Unix milliseconds");
  }
  return *time;
}

Timestamp parse_time(std::string_view option, std::string_view text) {
  return std::chrono::floor<std::chrono::milliseconds>(parse_precise_time(option, text));
}

double parse_rate(std::string_view option, std::string_view text) {
  const std::size_t slash = text.find('/');
  const std::string_view number = text.substr(0, slash);
  const auto count = read_number<double>(number);
  const auto seconds =
      slash == std::string_view::npos ? std::nullopt : seconds_in(text.substr(slash + 1));
  if (!count || !seconds || !std::isnormal(*count / *seconds) || *count < 0) {
    refuse_value(option, text,
                 "a rate such as 1000/s; the units are ms, s, min, h, day, week, "
                 "month and year");
  }
  refuse_thousands_point(option, number);
  return *count / *seconds;
}

std::chrono::duration<double> parse_duration(std::string_view option, std::string_view text) {
  const std::size_t unit = text.find_last_of("0123456789 ") + 1;
  const std::string_view number = text.substr(0, text.find_last_of("0123456789") + 1);
  const auto count = read_number<double>(number);
  const auto seconds = seconds_in(text.substr(unit));
  if (!count || !seconds || !std::isnormal(*count * *seconds) || *count < 0) {
    refuse_value(option, text, "a duration such as 500ms, 2s or 1.5h");
  }
  refuse_thousands_point(option, number);
  return std::chrono::duration<double>(*count * *seconds);
}

}  // namespace idmill::app
