#pragma once

// What a column's name says about its values.

#include <string_view>

namespace idmill::detail {

/// From the weakest to the strongest.
enum class NameMeaning {
  none,
  /// `order_no`: a key if it comes first and holds integers.
  number,
  /// `trackid`, `customer_key`: an id if it holds integers.
  perhaps_id,
  /// `order_id`, `OrderID`, `uuid`.
  id,
  /// `id`, or MongoDB's `_id`.
  key,
};

NameMeaning meaning_of_name(std::string_view name);

/// Whether the name says that the id is its table's own: `uuid`, or `AlbumId` in `albums`.
bool names_own_id(std::string_view column, std::string_view table);

/// Equal but for the case of ASCII letters.
bool same_name(std::string_view a, std::string_view b) noexcept;

}  // namespace idmill::detail
