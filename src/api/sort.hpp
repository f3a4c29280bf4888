#pragma once

#include <compare>
#include <functional>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "api/fields.hpp"
#include "api/json.hpp"
#include "idmill/form.hpp"
#include "idmill/order.hpp"

namespace idmill::api {

struct SortRequest {
  Order order = Order::bytes;
  DecodeOptions decoding;
};

SortRequest read_sort(Fields& fields);

/// Each id keeps its form, and duplicates stay.
class IdSorter {
 public:
  explicit IdSorter(const SortRequest& request) : request_(request) {}

  /// Leaves out, and gives the reason for, a bad id or one that the engine would not keep.
  std::optional<Failure> add(std::string_view text);

  void for_each_in_order(const std::function<void(std::string_view)>& take);

 private:
  /// How an id was written. Each distinct one is stored once.
  struct Spelling {
    Form form;
    std::string prefix;

    friend std::strong_ordering operator<=>(const Spelling&, const Spelling&) = default;
  };

  struct Entry {
    detail::Words key;
    Uuid id;
    const Spelling* spelling;
  };

  SortRequest request_;
  std::set<Spelling> spellings_;
  std::vector<Entry> entries_;
};

Json sorted_json(IdSorter& sorter);

Result<Json> answer_sort(Fields& fields);

}  // namespace idmill::api
