#pragma once

#include <string>

namespace idmill::db {

/// Names as the catalog has them, without quotes. `table` may be a sequence. What does not apply is
/// empty, such as SQLite's schema.
struct Place {
  std::string schema;
  std::string table;
  std::string column;
};

/// Something that could not be checked, and so is not vouched for.
struct Unread {
  Place place;
  std::string reason;
};

}  // namespace idmill::db
