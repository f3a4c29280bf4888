#pragma once

// Where ids go in a column's index, and why they scatter there.

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "idmill/kind.hpp"
#include "idmill/order.hpp"
#include "idmill/storage.hpp"

namespace idmill::api {

struct Placement {
  /// For each entry of the index, from the first, the position of its id among those inserted.
  std::vector<std::size_t> rows;
  /// The inserts that went after every entry so far.
  std::size_t appended = 0;
  /// Duplicates, and values that the column's type does not take.
  std::size_t refused = 0;

  bool in_order() const { return refused == 0 && appended == rows.size(); }
};

/// Inserts the ids one by one. One that is not of 128 bits, such as a Nano ID, is compared as text.
Placement place_in_index(std::span<const std::string> ids, Order order);

/// Why a column does not keep a kind of id in time order, and the ways out, as sentences.
struct Scattering {
  std::string cause;
  std::vector<std::string> fixes;
};

Scattering explain_scattering(Kind kind, Storage storage);

}  // namespace idmill::api
