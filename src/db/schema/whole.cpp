#include "db/schema/whole.hpp"

#include <cmath>
#include <cstdlib>
#include <string>

namespace idmill::db::schema {

Whole whole_of(const Value& value) {
  const std::string& text = value.text();
  const double about = std::strtod(text.c_str(), nullptr);
  if (std::isnan(about)) {
    return 0;
  }
  Whole size = 0;
  if (std::abs(about) >= static_cast<double>(whole_max)) {
    size = whole_max;
  } else if (text.find_first_not_of(".0123456789", text.starts_with('-') ? 1 : 0) !=
             std::string::npos) {
    size = static_cast<Whole>(std::abs(about));
  } else {
    // std::from_chars has no 128-bit form in every library.
    for (const char digit : text.substr(0, text.find('.'))) {
      size = digit == '-' ? size : size * 10 + (digit - '0');
    }
  }
  return about < 0 ? -size : size;
}

}  // namespace idmill::db::schema
