#pragma once

#include <vector>

#include "db/audit/sample.hpp"
#include "db/audit/spellings.hpp"
#include "idmill/classify.hpp"

namespace idmill::db::auditing {

/// What a sample shows one column to hold.
struct Contents {
  /// Of the distinct values that stand best for the whole column.
  Census census;
  /// Whether the census's shares are the column's, and whether it has every row.
  bool unbiased = false;
  bool whole = false;
  /// Each kind and layout that is surely there. A share of 0 is one that is not known.
  std::vector<IdGroup> present;
  /// Distinct values over values, in the census.
  double variety = 0;
  double mean_size = 0;
  /// Of every value that was seen.
  Spellings spellings;

  /// What more than half of the census is, or null.
  const IdGroup* majority() const noexcept;
  const IdGroup* find(Kind kind, Layout layout = Layout::rfc) const noexcept;
};

/// Where a layout that only moves bytes keeps each byte of the text, from 0.
idmill::Bytes stored_places(Layout layout);

/// One for each of the sample's columns.
std::vector<Contents> contents_of(const Sample& sample, Timestamp now);

}  // namespace idmill::db::auditing
