#pragma once

// What `scan` measures once it has read every id.

#include <deque>
#include <functional>
#include <optional>
#include <string>

#include "idmill/scan.hpp"

namespace idmill::detail {

/// Grows in small blocks. A vector would hold its ids twice while it grew.
using ScannedIds = std::deque<Uuid>;

std::optional<Timeline> timeline_of(const ScannedIds& ids, const Census& census, Timestamp now);

std::optional<OrderFit> order_fit_of(const ScannedIds& ids, const Census& census, Order order);

/// Sorts the ids.
Duplicates duplicates_in(ScannedIds& ids, const std::function<std::string(const Uuid&)>& spell);

}  // namespace idmill::detail
