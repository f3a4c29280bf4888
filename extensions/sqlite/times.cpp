#include "times.hpp"

#include <algorithm>
#include <chrono>

#include "idmill/error.hpp"
#include "text/iso8601.hpp"

namespace idmill::sqlite {
namespace {

namespace chrono = std::chrono;

/// Takes fields from the front of a text, and remembers whether any was wrong.
class TimeReader {
 public:
  explicit TimeReader(std::string_view text) : rest_(text) {}

  std::optional<Timestamp> read() {
    const chrono::year_month_day day = date();
    Timestamp time = chrono::sys_days(day);
    if (skip('T') || skip(' ')) {
      time += clock();
      time -= offset();
    }
    return good_ && day.ok() && rest_.empty() ? std::optional(time) : std::nullopt;
  }

 private:
  bool at_digit() const { return !rest_.empty() && rest_.front() >= '0' && rest_.front() <= '9'; }

  bool skip(char wanted) {
    const bool found = rest_.starts_with(wanted);
    rest_.remove_prefix(found ? 1 : 0);
    return found;
  }

  void expect(char wanted) { good_ = skip(wanted) && good_; }

  int digit() {
    if (!at_digit()) {
      good_ = false;
      return 0;
    }
    const int value = rest_.front() - '0';
    rest_.remove_prefix(1);
    return value;
  }

  int two_digits(int most) {
    const int tens = digit();
    const int value = tens * 10 + digit();
    good_ = good_ && value <= most;
    return value;
  }

  chrono::year_month_day date() {
    const int century = two_digits(99);
    const chrono::year year(century * 100 + two_digits(99));
    expect('-');
    const int month = two_digits(12);
    expect('-');
    return year / month / two_digits(31);
  }

  chrono::milliseconds clock() {
    chrono::milliseconds time = chrono::hours(two_digits(23));
    expect(':');
    time += chrono::minutes(two_digits(59));
    if (skip(':')) {
      time += chrono::seconds(two_digits(59));
      if (skip('.')) {
        time += chrono::milliseconds(100 * digit());
        for (int weight = 10; at_digit(); weight /= 10) {
          time += chrono::milliseconds(weight * digit());
        }
      }
    }
    return time;
  }

  chrono::minutes offset() {
    const bool west = skip('-');
    if (!west && !skip('+')) {
      skip('Z');
      return {};
    }
    chrono::minutes size = chrono::hours(two_digits(23));
    if (skip(':') || at_digit()) {
      size += chrono::minutes(two_digits(59));
    }
    return west ? -size : size;
  }

  std::string_view rest_;
  bool good_ = true;
};

}  // namespace

std::optional<Timestamp> read_time(std::string_view text) { return TimeReader(text).read(); }

std::string time_text(Timestamp time) {
  if (time >= chrono::sys_days(chrono::year(10'000) / 1 / 1)) {
    throw Error(Errc::time_out_of_range,
                "time out of range: the id is from after 9999, where SQLite's times end");
  }
  std::string text = detail::to_iso8601(time);
  std::ranges::replace(text, 'T', ' ');
  text.pop_back();
  return text;
}

}  // namespace idmill::sqlite
