#pragma once

#include <functional>
#include <optional>

#include "db/lab/report.hpp"
#include "db/url.hpp"

namespace idmill::db::lab {

inline constexpr std::uint64_t batch_rows = 5000;

/// Told the key at work, and the share of all rows that is in.
using Progress = std::function<void(const Key& key, double done)>;

/// Measures each key in a table of its own, on a temporary SQLite file when there is no URL. Throws
/// a DatabaseError or Interrupted, after removing the table; if it cannot, the message names it.
Report run(const std::optional<Url>& url, const Options& options, const Progress& progress);

}  // namespace idmill::db::lab
