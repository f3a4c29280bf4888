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
  /// whatever followed the `?`. What the URL leaves out is absent.
  std::map<std::string, std::string, std::less<>> settings;

  /// Null when absent.
  const char* setting(std::string_view name) const;
};

/// Fails with Errc::invalid_argument. No message quotes the URL: any part of a malformed one could
/// be a piece of its password.
Url parse_url(std::string_view text);

/// Refuses a setting that the engine's client does not have.
[[noreturn]] void refuse_setting(const Url& url, std::string_view name, std::string_view hint);

}  // namespace idmill::db
