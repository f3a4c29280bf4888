#include "api/values.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <cstdlib>

#include "idmill/detail/scalar_text.hpp"
#include "idmill/unix_time.hpp"
#include "platform/platform.hpp"
#include "text/iso8601.hpp"
#include "text/lowered.hpp"
#include "text/symbols.hpp"
#include "text/written_numbers.hpp"

namespace idmill::api {
namespace {

Failure is_not(std::string_view text, const std::string& wanted) {
  return {Errc::invalid_argument, "'" + std::string(text) + "' is not " + wanted};
}

std::string without_underscores(std::string_view text) {
  std::string digits(text);
  std::erase(digits, '_');
  return digits;
}

template <class Number>
std::optional<Number> all_as(std::string_view digits) {
  Number value{};
  const char* last = digits.data() + digits.size();
  const auto [end, error] = std::from_chars(digits.data(), last, value);
  return error == std::errc{} && end == last ? std::optional(value) : std::nullopt;
}

std::optional<double> finite_number(std::string_view text) {
  const std::string digits = without_underscores(text);
#ifdef __cpp_lib_to_chars
  const std::optional<double> value = all_as<double>(digits);
  return value && std::isfinite(*value) ? value : std::nullopt;
#else
  // libc++ 19, which builds the WebAssembly module, has no from_chars for a double.
  char* end = nullptr;
  const double value = std::strtod(digits.c_str(), &end);
  const bool decimal = digits.find_first_not_of("0123456789.eE+-") == std::string::npos &&
                       !digits.empty() && !digits.starts_with('+');
  return decimal && *end == '\0' && std::isfinite(value) ? std::optional(value) : std::nullopt;
#endif
}

/// Moves the point among the digits, since a double would round a count past 2^53.
std::optional<std::uint64_t> count_with_exponent(std::string_view text) {
  const std::size_t e = text.find_first_of("eE");
  const std::string_view power = text.substr(e + 1);
  const auto exponent = all_as<std::int8_t>(power.substr(power.starts_with('+') ? 1 : 0));
  std::string digits(text.substr(0, e));
  const std::size_t point = std::min(digits.find('.'), digits.size());
  digits.erase(point, 1);
  if (!exponent || digits.empty()) {
    return std::nullopt;
  }
  const auto whole_digits = static_cast<std::size_t>(
      std::max<std::ptrdiff_t>(static_cast<std::ptrdiff_t>(point) + *exponent, 0));
  if (digits.find_first_not_of('0', whole_digits) != std::string::npos) {
    return std::nullopt;
  }
  digits.resize(std::max<std::size_t>(whole_digits, 1), '0');
  return all_as<std::uint64_t>(digits);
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
  std::string word = detail::lowered(unit);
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
std::optional<Failure> ambiguous_point(std::string_view number) {
  const std::size_t point = number.find('.');
  if (point < 1 || point > 3 || number.size() != point + 4 || number.starts_with('0') ||
      number.find_first_of("eE") != std::string_view::npos) {
    return std::nullopt;
  }
  const std::string whole(number.substr(0, point));
  const std::string fraction(number.substr(point + 1));
  return Failure{Errc::invalid_argument, "'" + std::string(number) + "' is ambiguous; write " +
                                             whole + fraction + " or " + whole + "." + fraction +
                                             "0"};
}

/// Whether commas part the digits into thousands, as in 12,500.
bool has_thousands_commas(std::string_view number) {
  for (std::size_t from_end = 1; from_end <= number.size(); ++from_end) {
    const char c = number[number.size() - from_end];
    if (from_end % 4 == 0 ? c != ',' : !detail::is_ascii_digit(c)) {
      return false;
    }
  }
  return !number.starts_with('0') && !number.starts_with(',');
}

/// The number before a unit.
Result<double> read_amount(std::string_view number) {
  std::string digits(number);
  if (has_thousands_commas(number)) {
    std::erase(digits, ',');
  }
  const auto amount = finite_number(digits);
  if (!amount || *amount <= 0) {
    return is_not(number, "a positive number such as 1000, 1.5 or 1e6");
  }
  if (const auto failure = ambiguous_point(number)) {
    return *failure;
  }
  return *amount;
}

}  // namespace

Timestamp time_now() { return to_timestamp(detail::system_time()); }

Result<std::uint64_t> read_count(std::string_view text, std::uint64_t least, std::uint64_t most) {
  const std::string digits = without_underscores(text);
  // A point needs an exponent: in much of the world 1.000 means a thousand.
  const auto count = digits.find_first_of("eE") == std::string::npos ? all_as<std::uint64_t>(digits)
                                                                     : count_with_exponent(digits);
  if (!count && detail::number_fault(text) && text.find_first_of("eE") == std::string_view::npos) {
    return is_not(text, "a whole number as digits alone: it has a point or separators");
  }
  if (!count || *count < least || *count > most) {
    return is_not(text,
                  "a whole number from " + std::to_string(least) + " to " + std::to_string(most));
  }
  return *count;
}

Result<double> read_number(std::string_view text) {
  const auto value = finite_number(text);
  return value ? Result(*value) : is_not(text, "a number such as 0.5 or 1e-9");
}

Result<PreciseTime> read_time(std::string_view text) {
  if (is_unix_time(text)) {
    const Result<Timestamp> time = parse_unix_time(text);
    return time ? Result<PreciseTime>(*time) : time.error();
  }
  if (const auto time = detail::read_iso8601(text)) {
    return *time;
  }
  if (detail::lowered(text) == "now") {
    return detail::system_time();
  }
  return is_not(text, "a time: " + detail::time_fault(text));
}

Result<double> read_rate(std::string_view text) {
  const std::size_t slash = text.find('/');
  const auto seconds =
      slash == std::string_view::npos ? std::nullopt : seconds_in(text.substr(slash + 1));
  if (!seconds) {
    return is_not(text,
                  "a rate such as 1000/s; the units are ms, s, min, h, day, week, month and year");
  }
  const Result<double> count = read_amount(text.substr(0, slash));
  if (!count) {
    return count.error();
  }
  return std::isnormal(*count / *seconds) ? Result(*count / *seconds)
                                          : is_not(text, "a rate: it is out of range");
}

Result<std::chrono::duration<double>> read_duration(std::string_view text) {
  const std::string_view number = text.substr(0, text.find_last_of("0123456789") + 1);
  const auto seconds = seconds_in(text.substr(text.find_last_of("0123456789 ") + 1));
  if (number.empty() || !seconds) {
    return is_not(text, "a duration such as 500ms, 2s or 1.5h");
  }
  const Result<double> count = read_amount(number);
  if (!count) {
    return count.error();
  }
  if (!std::isnormal(*count * *seconds)) {
    return is_not(text, "a duration: it is out of range");
  }
  return std::chrono::duration<double>(*count * *seconds);
}

Result<std::chrono::duration<double>> read_duration_or_zero(std::string_view text) {
  if (text == "0" || (text.starts_with('0') && seconds_in(text.substr(1)))) {
    return std::chrono::duration<double>::zero();
  }
  return read_duration(text);
}

}  // namespace idmill::api
