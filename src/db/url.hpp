#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>

namespace idmill::db {

enum class Scheme { sqlite, postgresql, mysql };

struct Url {
  Scheme scheme = Scheme::sqlite;
  /// Decoded, under libpq's names: user, password, host, port and dbname (SQLite's path), then
  /// what `apply_parameter` made of the rest. What the URL leaves out is absent.
  std::map<std::string, std::string, std::less<>> settings;

  /// Null when absent.
  const char* setting(std::string_view name) const;
};

/// Fails with Errc::invalid_argument. No message quotes the URL: any part of a malformed one could
/// be a piece of its password.
Url parse_url(std::string_view text);

/// In lower case, and without -, _ and spaces, in which clients' spellings of one word differ.
std::string plain_spelling(std::string_view word);

}  // namespace idmill::db
