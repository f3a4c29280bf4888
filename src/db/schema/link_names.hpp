#pragma once

// Which tables a name points to, in the ways that frameworks and people spell names.

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "db/schema/schema.hpp"

namespace idmill::db::schema {

using NameWords = std::vector<std::string>;

/// "Shop::OrderLine" and "shop_order_line" both give shop, order, line.
NameWords words_in(std::string_view name);

/// What a column's name says that it refers to: order_id, OrderID, orderid and id_order all give
/// order. Empty when it has no such mark.
NameWords subject_of(const Column& column);

/// Keys that a name fits equally well.
struct NameFit {
  /// Whether it has the table's whole name, or the table's name has all of it.
  bool close = false;
  /// Whether no word of it is left over, as "stripe" is of stripe_customer_id.
  bool whole = false;
  std::vector<const Column*> keys;
};

class KeysByName {
 public:
  explicit KeysByName(const std::vector<const Column*>& keys);

  /// The best first. `from` is the table in which the name was met.
  std::vector<NameFit> fits(const NameWords& name, const Table& from) const;
  std::vector<NameFit> fits(const Column& column) const;

 private:
  /// How a table came by a name, the weakest first.
  enum class Source { end_of_name, name_of_key, whole_name };

  struct Entry {
    const Column* key;
    Source source;
  };

  std::multimap<std::string, Entry> entries_;
};

}  // namespace idmill::db::schema
