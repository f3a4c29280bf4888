#pragma once

#include <algorithm>
#include <string>
#include <string_view>

#include "idmill/detail/scalar_text.hpp"

namespace idmill::detail {

/// Changes only ASCII letters, whatever the locale.
inline std::string lowered(std::string_view text) {
  std::string lower(text);
  std::ranges::transform(lower, lower.begin(), ascii_lower);
  return lower;
}

}  // namespace idmill::detail
