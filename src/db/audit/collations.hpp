#pragma once

#include <map>
#include <optional>
#include <string>
#include <utility>

#include "db/audit/database.hpp"

namespace idmill::db::auditing {

/// Asks the server how it sorts id text. The same name means different things from one C library,
/// ICU release and engine to the next.
class CollationProbe {
 public:
  explicit CollationProbe(Database& database) : database_(database) {}

  /// Two runs of the symbols that the column sorts in the wrong order, as it sorts them.
  using Misorder = std::optional<std::pair<std::string, std::string>>;
  const Misorder& misorder(const Column& column, const std::string& symbols);

 private:
  Database& database_;
  std::map<std::pair<std::string, std::string>, Misorder> known_;
};

/// The character set in the name of a MySQL collation.
std::string character_set_of(const Column& column);

}  // namespace idmill::db::auditing
