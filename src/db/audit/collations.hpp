#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <utility>

#include "db/audit/model.hpp"

namespace idmill::db::auditing {

/// Asks the server how it sorts id text. The same name means different things from one C library,
/// ICU release and engine to the next.
class CollationProbe {
 public:
  /// Runs a read under the audit's limits, and lists the place as unread if it fails.
  using Attempt = std::function<bool(const Place&, const std::function<void()>&)>;

  CollationProbe(Connection& connection, Attempt attempt)
      : connection_(connection), attempt_(std::move(attempt)) {}

  /// Two runs of hex or Crockford digits that the column sorts in the wrong order, as it sorts
  /// them.
  using Misorder = std::optional<std::pair<std::string, std::string>>;
  const Misorder& misorder(const Column& column, bool crockford);

 private:
  Connection& connection_;
  Attempt attempt_;
  std::map<std::pair<std::string, bool>, Misorder> known_;
};

/// The character set in the name of a MySQL collation.
std::string character_set_of(const Column& column);

}  // namespace idmill::db::auditing
