#include "analysis/scan/column_shape.hpp"

#include <algorithm>
#include <cstdint>
#include <set>

#include "analysis/scan/cell_values.hpp"

namespace idmill::detail {
namespace {

constexpr std::size_t long_number_digits = 17;

struct ShapeVotes {
  std::size_t bits128 = 0;
  std::size_t integers = 0;
  std::size_t long_numbers = 0;
  std::size_t tokens = 0;
};

}  // namespace

ColumnShape shape_of_column(std::span<const std::string_view> values, std::optional<Form> form,
                            Classifier classifier) {
  using enum ColumnShape::Holds;
  ColumnShape shape;
  ShapeVotes votes;
  for (const std::string_view value : values) {
    if (form) {
      votes.bits128 += decode(value, {form}) ? 1U : 0U;
    } else if (const auto number = read_written_number(value)) {
      ++votes.integers;
      votes.long_numbers += number->digits.size() >= long_number_digits ? 1U : 0U;
    } else if (looks_like_128_bits(value)) {
      ++votes.bits128;
    } else {
      classifier.add_text(value);
    }
  }
  for (const IdGroup& group : classifier.census().groups) {
    if (group.kind != Kind::unknown) {
      votes.tokens += static_cast<std::size_t>(group.count);
      shape.lengths.push_back(group.example.size());
    }
  }
  // A column that mixes kinds is still one of ids.
  if ((votes.bits128 + votes.integers + votes.tokens) * 2 >= values.size() && !values.empty()) {
    const std::size_t most = std::max({votes.bits128, votes.integers, votes.tokens});
    shape.holds = most == votes.integers ? integers : tokens;
    shape.holds = most == votes.bits128 ? bits128 : shape.holds;
  }
  shape.long_numbers = votes.long_numbers * 2 > values.size();
  shape.distinct = static_cast<double>(std::set(values.begin(), values.end()).size()) /
                   static_cast<double>(std::max<std::size_t>(values.size(), 1));
  return shape;
}

}  // namespace idmill::detail
