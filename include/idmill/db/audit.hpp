#pragma once

// Finds what is wrong with a database's keys. It only reads, and samples a bounded number of rows.

#include <chrono>
#include <cstddef>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "idmill/db/error.hpp"
#include "idmill/db/place.hpp"
#include "idmill/finding.hpp"

namespace idmill::db {

/// The fix is SQL for the database's engine. Its comments say what SQL cannot do.
struct AuditFinding : Finding {
  Place place;
  /// A shell command that starts the same change without blocking writes, with $URL for the
  /// database's address. Empty where there is none.
  std::string command;
};

struct AuditReport {
  /// Such as "PostgreSQL 15.4".
  std::string server;
  /// The key, unique and foreign-key columns that were found, and the tables that have them.
  std::size_t columns = 0;
  std::size_t tables = 0;
  /// The most severe first.
  std::vector<AuditFinding> findings;
  std::vector<Unread> unread;
};

struct AuditOptions {
  /// For each statement that reads a table. It must be positive, and at most a day.
  std::chrono::milliseconds timeout{5000};
  /// Called before each table. What it throws ends the audit.
  std::function<void(std::size_t done, std::size_t total)> progress;
  /// What not to report: "RULE", "TABLE" or "RULE:TABLE". A table may have its schema before it and
  /// a column after it, with dots, and * stands for any text.
  std::vector<std::string> ignore;
};

/// Throws DatabaseError when the connection or the catalog fails, and Error with
/// Errc::invalid_argument for a bad URL or timeout, and for a name in `ignore` that is neither a
/// rule nor a table. A table that fails is listed as unread.
AuditReport audit(std::string_view url, const AuditOptions& options = {});

}  // namespace idmill::db
