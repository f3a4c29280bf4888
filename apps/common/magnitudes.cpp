#include "common/magnitudes.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <chrono>
#include <cmath>
#include <string_view>

namespace idmill::app {
namespace {

std::string digits_of(double value, std::chars_format format, int precision) {
  std::array<char, 32> text{};
  return {text.data(),
          std::to_chars(text.data(), text.data() + text.size(), value, format, precision).ptr};
}

/// Two significant digits, and the exponent as people type it: 1e-9, not 1.0e-09.
std::string scientific_text(double value) {
  const std::string text = digits_of(value, std::chars_format::scientific, 1);
  const std::size_t e = text.find('e');
  if (e == std::string::npos) {
    return "over 1e308";
  }
  return text.substr(0, text[2] == '0' ? 1 : e) + "e" +
         std::to_string(std::stoi(text.substr(e + 1)));
}

}  // namespace

std::string grouped_digits(std::uint64_t number) {
  std::string text = std::to_string(number);
  for (std::size_t end = text.size(); end > 3; end -= 3) {
    text.insert(end - 3, 1, ',');
  }
  return text;
}

std::string count_text(double count) {
  if (count >= 1e9 || (count > 0 && count < 1e-3)) {
    return scientific_text(count);
  }
  if (count < 1000) {
    return digits_of(count, std::chars_format::general, 4);
  }
  return grouped_digits(static_cast<std::uint64_t>(std::llrint(count)));
}

std::string rough_count_text(double count) {
  if (count < 100) {
    return digits_of(count, std::chars_format::general, 3);
  }
  const double step = std::pow(10, std::floor(std::log10(count)) - 2);
  return count_text(std::round(count / step) * step);
}

std::string chance_text(double probability) {
  if (probability < 1e-300) {
    return "under 1e-300";
  }
  if (probability < 1e-3) {
    return scientific_text(probability);
  }
  if (probability > 0.999 && probability < 1) {
    return "over 99.9%";
  }
  return digits_of(probability * 100, std::chars_format::general, 3) + "%";
}

std::string duration_text(double seconds) {
  struct Unit {
    std::string_view one;
    std::string_view many;
    double seconds;
  };
  static constexpr auto units = std::to_array<Unit>({
      {"year", "years", std::chrono::seconds(std::chrono::years(1)).count()},
      {"day", "days", 86'400},
      {"hour", "hours", 3600},
      {"minute", "minutes", 60},
      {"second", "seconds", 1},
      {"ms", "ms", 0.001},
  });
  const Unit& unit = *std::find_if(units.begin(), units.end() - 1,
                                   [&](const Unit& each) { return seconds >= each.seconds; });
  const double exact = seconds / unit.seconds;
  const double step = exact < 100 ? 0.1 : 1;
  const std::string amount = count_text(exact < 1 ? exact : std::round(exact / step) * step);
  return amount + " " + std::string(amount == "1" ? unit.one : unit.many);
}

}  // namespace idmill::app
