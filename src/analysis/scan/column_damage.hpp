#pragma once

// What is wrong with single cells of a column, and the findings that it amounts to.

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include "analysis/scan/line_tally.hpp"
#include "idmill/finding.hpp"
#include "idmill/form.hpp"

namespace idmill::detail {

/// Long numbers that have only zeros after their first `digits_kept`.
class RoundingWatch {
 public:
  explicit RoundingWatch(std::size_t digits_kept) : digits_kept_(digits_kept) {}

  void add(std::string_view digits, std::uint64_t line);

  /// Whether there are more than chance would give.
  bool saw_rounding() const;
  const LineTally& rounded() const noexcept { return rounded_; }

 private:
  std::size_t digits_kept_;
  LineTally rounded_;
  double by_chance_ = 0;
};

struct ColumnDamage {
  /// The ids of one form. Those with no letter have no case.
  struct Spellings {
    LineTally all;
    LineTally lower;
    LineTally upper;
  };

  LineTally empty;
  LineTally damaged;
  LineTally with_exponent;
  LineTally grouped;
  LineTally with_point;
  RoundingWatch by_spreadsheet{15};
  /// JavaScript, or JSON read as doubles, writes up to 17 digits.
  RoundingWatch by_double{17};
  std::array<Spellings, names<Form>.size()> spellings;

  void add_spelling(std::string_view text, Form form, std::uint64_t line);
};

/// `expected` is what a sound cell holds, such as "an integer". Empty cells are a fault only in a
/// column that `must_be_filled`.
std::vector<Finding> damage_findings(const ColumnDamage& damage, std::string_view expected,
                                     bool must_be_filled);

}  // namespace idmill::detail
