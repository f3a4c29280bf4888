// A misread time selects the wrong rows without a sign, so this is strict where general date
// parsers are not: they take an offset of +99:99, and a compact time that lacks a digit.

#include <algorithm>
#include <chrono>

#include "idmill/detail/scalar_text.hpp"
#include "text/iso8601.hpp"
#include "text/symbols.hpp"

namespace idmill::detail {
namespace {

/// Takes fields from the front of a text, and remembers whether any was wrong.
class TimeReader {
 public:
  explicit TimeReader(std::string_view text) : rest_(text) {}

  std::optional<PreciseTime> read() {
    const std::chrono::year_month_day day = date();
    if (!good_ || !day.ok()) {
      return std::nullopt;
    }
    PreciseTime time = std::chrono::sys_days(day);
    if (skip("t") || skip(" ")) {
      time += clock();
      time -= offset();
    }
    return good_ && rest_.empty() ? std::optional(time) : std::nullopt;
  }

 private:
  bool at_digit() const { return !rest_.empty() && rest_.front() >= '0' && rest_.front() <= '9'; }

  bool skip(std::string_view lower) {
    const bool found = starts_with_caseless(rest_, lower);
    rest_.remove_prefix(found ? lower.size() : 0);
    return found;
  }

  void expect(bool condition) { good_ = good_ && condition; }

  int number(int fewest_digits, int most_digits, int greatest) {
    int value = 0;
    int digits = 0;
    for (; digits < most_digits && at_digit(); ++digits, rest_.remove_prefix(1)) {
      value = value * 10 + (rest_.front() - '0');
    }
    expect(digits >= fewest_digits && value <= greatest);
    return value;
  }

  std::chrono::year_month_day date() {
    constexpr int last_year = 19'999;
    const std::chrono::year year(skip("+") ? number(6, 6, last_year) : number(4, 4, last_year));
    compact_ = at_digit();
    const std::string_view separator = rest_.starts_with('/') ? "/" : "-";
    const auto field = [&](int greatest) {
      expect(compact_ || skip(separator));
      return number(compact_ ? 2 : 1, 2, greatest);
    };
    const int month = field(12);
    const int day = field(31);
    // Digits alone are a number of milliseconds, not a date.
    expect(!compact_ || !rest_.empty());
    return year / month / day;
  }

  PreciseTime::duration clock() {
    PreciseTime::duration time = std::chrono::hours(number(compact_ ? 2 : 1, 2, 23));
    expect(compact_ || skip(":"));
    time += std::chrono::minutes(number(2, 2, 59));
    if (compact_ ? at_digit() : skip(":")) {
      time += std::chrono::seconds(number(2, 2, 59));
      if (skip(".") || skip(",")) {
        expect(at_digit());
        for (std::int64_t weight = PreciseTime::period::den / 10; at_digit(); weight /= 10) {
          time += PreciseTime::duration(weight * number(1, 1, 9));
        }
      }
    }
    return time;
  }

  std::chrono::minutes offset() {
    if (rest_.empty() || skip("z") || skip(" utc") || skip(" gmt")) {
      return {};
    }
    skip(" ");
    const bool west = skip("-");
    expect(west || skip("+"));
    std::chrono::minutes size = std::chrono::hours(number(2, 2, 23));
    if (skip(":") || at_digit()) {
      size += std::chrono::minutes(number(2, 2, 59));
    }
    // Go writes the zone's name after the offset, which has said all.
    if (rest_.size() > 3 && rest_.size() <= 6 && rest_.front() == ' ' &&
        std::ranges::all_of(rest_.substr(1), is_ascii_upper)) {
      rest_ = {};
    }
    return west ? -size : size;
  }

  std::string_view rest_;
  /// Written without separators, as in 20260302T143000Z.
  bool compact_ = false;
  bool good_ = true;
};

}  // namespace

// `stamp` reads a time for each row. Inlined whole, the reader keeps its state in registers.
[[gnu::flatten]] std::optional<PreciseTime> read_iso8601(std::string_view text) noexcept {
  return TimeReader(text).read();
}

}  // namespace idmill::detail
