#pragma once

#include <cstddef>
#include <vector>

#include "db/audit/model.hpp"
#include "idmill/uuid.hpp"

namespace idmill::db::auditing {

/// The size of an unbiased sample. It all but surely meets a minority of 5%.
inline constexpr std::size_t sample_rows = 1000;
/// With fewer rows than this, a sample says too little about shares.
inline constexpr std::size_t fewest_telling_rows = 100;

/// Rows that were picked for their place. They show what is present, never a share.
struct Stretch {
  enum class From { end, seeks, aim };

  /// The column whose order picked them; null for the order of storage.
  const Column* by = nullptr;
  From from = From::end;
  Rows rows;
};

struct Sample {
  /// What the fields of each row are. Ids of 16 bytes come as bytes.
  std::vector<const Column*> columns;
  /// Each row of the table had the same chance to be here. Empty where no such sample can be had.
  Rows unbiased;
  /// Whether `unbiased` is the whole table.
  bool whole = false;
  std::vector<Stretch> stretches;
  /// The size of the table, as estimated.
  double rows = 0;
  bool rows_exact = false;
  /// Counting stopped at `rows`.
  bool rows_capped = false;
  /// The table has no index by which to reach other rows than its first.
  bool head_only = false;
};

/// Reads a bounded number of rows, whatever the table's size. A small table is read whole. The fair
/// sample of a larger one is random pages on PostgreSQL, or random keys where those are dense
/// integers. Any other table is sought at random places in each id's index, which favours some
/// layouts and so gives no share. Both ends of the primary key and of each id's index are read too.
Sample sample_table(Connection& connection, const Table& table, Timestamp now);

/// The column type that a column is, for the sake of its literals.
Storage storage_of(Engine engine, Holds holds);

/// The greatest v7 of that millisecond.
Uuid ceiling_of(Timestamp time);

}  // namespace idmill::db::auditing
