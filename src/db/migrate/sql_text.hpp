#pragma once

// Writing SQL: quoting, and the named statements of the migrate_*.sql files.

#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace idmill::db::migrate {

using Strings = std::vector<std::string>;
using Words = std::map<std::string, std::string, std::less<>>;

std::string quote(std::string_view name);
std::string literal(std::string_view text);
/// For IN (…). It matches no name when the list is empty.
std::string literals(const Strings& texts);
/// A name for people: as SQL spells it, in quotes only when it needs them.
std::string shown(std::string_view name);

std::string join(const Strings& parts, std::string_view separator);
void append(Strings& list, const Strings& more);

struct Table {
  std::string schema;
  std::string name;

  std::string sql() const { return quote(schema) + "." + quote(name); }
  std::string shown() const { return migrate::shown(schema) + "." + migrate::shown(name); }
  std::string shown(std::string_view column) const {
    return shown() + "." + migrate::shown(column);
  }
  /// Another object of the same schema.
  Table sibling(std::string other) const { return {schema, std::move(other)}; }

  friend bool operator==(const Table&, const Table&) = default;
};

/// Replaces each {word} of `text` with its value or, failing that, with the statement of that name.
/// Values are inserted as they are, and never searched for further words.
std::string fill(std::string_view text, const Words& words);

/// The text under "-- name: NAME" in the .sql files, filled.
std::string statement(std::string_view name, const Words& words = {});

Words operator+(Words words, const Words& more);

}  // namespace idmill::db::migrate
