// The text is rewritten as ISO 8601, whose strict reader then judges the calendar and the clock.

#include "api/tables/written_dates.hpp"

#include <algorithm>
#include <charconv>
#include <span>
#include <string>

#include "api/values.hpp"
#include "idmill/detail/scalar_text.hpp"
#include "text/iso8601.hpp"
#include "text/lowered.hpp"
#include "text/symbols.hpp"

namespace idmill::api {
namespace {

constexpr auto month_names =
    std::to_array<std::string_view>({"january", "february", "march", "april", "may", "june", "july",
                                     "august", "september", "october", "november", "december"});
constexpr auto weekday_names = std::to_array<std::string_view>(
    {"monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"});

struct DatePart {
  int value = 0;
  /// 0 for the name of a month.
  std::size_t digits = 0;
};

struct WrittenDate {
  std::array<DatePart, 3> parts{};
  /// Empty, or a space and the time of day as ISO 8601 has it.
  std::string clock;
};

std::string_view take_any_of(std::string_view& text, std::string_view characters) {
  const std::string_view taken = text.substr(0, text.find_first_not_of(characters));
  text.remove_prefix(taken.size());
  return taken;
}

bool take_word(std::string_view& text, std::string_view lower) {
  const bool found = detail::starts_with_caseless(text, lower);
  text.remove_prefix(found ? lower.size() : 0);
  return found;
}

/// The place, from 1, of the name whose first three letters or more come next. Otherwise 0.
int take_name(std::string_view& text, std::span<const std::string_view> listed) {
  const std::string word =
      detail::lowered({text.begin(), std::ranges::find_if_not(text, [](char c) {
                         return detail::is_ascii_lower(c) || detail::is_ascii_upper(c);
                       })});
  const auto name = std::ranges::find_if(
      listed, [&](std::string_view each) { return word.size() >= 3 && each.starts_with(word); });
  if (name == listed.end()) {
    return 0;
  }
  text.remove_prefix(word.size());
  return static_cast<int>(name - listed.begin()) + 1;
}

std::optional<DatePart> take_date_part(std::string_view& text) {
  if (const int month = take_name(text, month_names); month != 0) {
    return DatePart{month};
  }
  const std::string_view digits = take_any_of(text, "0123456789");
  if (digits.empty() || digits.size() == 3 || digits.size() > 4) {
    return std::nullopt;
  }
  DatePart part{0, digits.size()};
  std::from_chars(digits.data(), digits.data() + digits.size(), part.value);
  for (const std::string_view ordinal : {"st", "nd", "rd", "th"}) {
    take_word(text, ordinal);
  }
  return part;
}

/// What it does not understand, it leaves for the reader of ISO 8601 to refuse.
std::string iso_clock(std::string_view text) {
  const std::string_view whole = text;
  const std::string_view digits = take_any_of(text, "0123456789");
  std::string rest(take_any_of(text, "0123456789:.,"));
  if (digits.empty() || digits.size() > 2) {
    return std::string(whole);
  }
  int hour = 0;
  std::from_chars(digits.data(), digits.data() + digits.size(), hour);
  // Oracle writes 10.30.00, and SQL Server 10:30:00:123.
  for (const std::size_t at : {0U, 3U, 6U}) {
    if (at < rest.size() && (rest[at] == '.' || rest[at] == ':')) {
      rest[at] = at == 6 ? '.' : ':';
    }
  }
  take_any_of(text, " ");
  const bool is_am = take_word(text, "am") || take_word(text, "a.m.");
  if (is_am || take_word(text, "pm") || take_word(text, "p.m.")) {
    constexpr int no_hour = 99;
    hour = hour < 1 || hour > 12 ? no_hour : hour % 12 + (is_am ? 0 : 12);
    rest = rest.empty() ? ":00" : rest;
    take_any_of(text, " ");
  }
  // JavaScript writes GMT+0100 (Central European Time).
  if (take_word(text, "gmt") || take_word(text, "utc") || take_word(text, "z")) {
    text = text.substr(0, text.find(" ("));
  }
  return std::to_string(hour) + rest + (text.empty() ? "" : " ") + std::string(text);
}

std::optional<WrittenDate> split_date(std::string_view text) {
  constexpr std::string_view separators = " ,./-";
  if (take_name(text, weekday_names) != 0) {
    take_any_of(text, separators);
  }
  WrittenDate date;
  for (std::size_t i = 0; i < date.parts.size(); ++i) {
    if (i > 0) {
      take_any_of(text, separators);
    }
    // C and Java write the year last: Mar 24 10:30:00 2025.
    const bool clock_is_next = i == 2 && text.find(':') <= 2;
    std::string_view year = text.substr(text.rfind(' ') + 1);
    const auto part = take_date_part(clock_is_next ? year : text);
    if (!part || (clock_is_next && (part->digits != 4 || !year.empty()))) {
      return std::nullopt;
    }
    text = clock_is_next ? text.substr(0, text.rfind(' ')) : text;
    date.parts[i] = *part;
  }
  take_any_of(text, " ,.:T");
  take_word(text, "at ");
  date.clock = text.empty() ? "" : ' ' + iso_clock(text);
  return date;
}

/// Empty when the parts cannot stand in this order.
std::string iso_text(const WrittenDate& date, DateOrder order) {
  constexpr std::array<std::array<std::size_t, 3>, 3> places{{{2, 1, 0}, {2, 0, 1}, {0, 1, 2}}};
  const auto& place = places[static_cast<std::size_t>(order)];
  const DatePart& year = date.parts[place[0]];
  const DatePart& month = date.parts[place[1]];
  const DatePart& day = date.parts[place[2]];
  if (year.digits < 2 || month.digits > 2 || day.digits == 0 || day.digits > 2) {
    return {};
  }
  const int century = year.value < 70 ? 2000 : 1900;
  return std::to_string(year.value + (year.digits == 2 ? century : 0)) + '-' +
         std::to_string(month.value) + '-' + std::to_string(day.value) + date.clock;
}

std::optional<DateOrder> order_shown_by(const WrittenDate& date) {
  if (date.parts[0].digits == 4) {
    return DateOrder::ymd;
  }
  if (date.parts[0].digits == 0) {
    return DateOrder::mdy;
  }
  return date.parts[1].digits == 0 ? std::optional(DateOrder::dmy) : std::nullopt;
}

/// Programs put a no-break space before AM and PM.
std::string with_plain_spaces(std::string_view text) {
  std::string plain(text);
  for (const std::string_view space : {"\xe2\x80\xaf", "\xc2\xa0"}) {
    for (std::size_t at = 0; (at = plain.find(space, at)) != std::string::npos;) {
      plain.replace(at, space.size(), " ");
    }
  }
  return plain;
}

Failure fault_in_date(const WrittenDate& date) {
  const std::string any_day = "2000-01-01" + date.clock;
  return {Errc::invalid_argument, detail::read_iso8601(any_day) ? "that is no day of the calendar"
                                                                : detail::time_fault(any_day)};
}

}  // namespace

Result<DateReadings> read_written_date(std::string_view text, Timestamp now) {
  constexpr std::size_t longest_date = 100;
  const auto date = text.size() > longest_date ? std::nullopt : split_date(with_plain_spaces(text));
  if (!date) {
    return Failure{Errc::invalid_argument,
                   "write a day, a month and a year, with the month in digits or in English"};
  }
  const std::optional<DateOrder> shown = order_shown_by(*date);
  DateReadings readings;
  for (std::size_t i = 0; i < readings.size(); ++i) {
    readings[i] = detail::read_iso8601(iso_text(*date, shown.value_or(static_cast<DateOrder>(i))));
  }
  auto& [day_first, month_first, year_first] = readings;
  if ((day_first || month_first) && !shown && year_first > now + std::chrono::days(1)) {
    year_first.reset();
  }
  return day_first || month_first || year_first ? Result(readings) : fault_in_date(*date);
}

}  // namespace idmill::api
