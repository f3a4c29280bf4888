#pragma once

// What kind of id a column is meant to hold, as its first values show.

#include <cstddef>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "idmill/classify.hpp"
#include "idmill/form.hpp"

namespace idmill::detail {

struct ColumnShape {
  /// `tokens` are the kinds of one length but for 128 bits: Nano IDs, ObjectIds and the like.
  enum class Holds { other_text, bits128, integers, tokens };

  Holds holds = Holds::other_text;
  /// For `tokens`.
  std::vector<std::size_t> lengths;
  /// For `integers`: most are too long to be a count or a time in microseconds.
  bool long_numbers = false;
  /// The share of the values that differ from all before them.
  double distinct = 0;
};

/// The shape that most of the values have, damaged ones included. None of them is empty. With a
/// `form`, only 128 bits in that form count. `classifier` is a new one.
ColumnShape shape_of_column(std::span<const std::string_view> values, std::optional<Form> form,
                            Classifier classifier);

}  // namespace idmill::detail
