#pragma once

#include <array>
#include <optional>
#include <string_view>

#include "api/values.hpp"
#include "idmill/chars.hpp"
#include "idmill/inspect.hpp"

namespace idmill::python {

/// Gives the time that `inspect` would.
class TimeReader {
 public:
  explicit TimeReader(const std::optional<KindSpec>& kind) : options_{.kind = kind} {}

  std::optional<PreciseTime> operator()(std::string_view text) const {
    return identify(text, now_, options_)->time;
  }

  std::optional<PreciseTime> operator()(const Uuid& id) const {
    if (!options_.kind) {
      return identify(Decoded{id}, now_).time;
    }
    std::array<char, Uuid::text_size> text{};
    to_chars(text.data(), text.data() + text.size(), id);
    return (*this)(std::string_view(text.data(), text.size()));
  }

 private:
  InspectOptions options_;
  Timestamp now_ = api::time_now();
};

}  // namespace idmill::python
