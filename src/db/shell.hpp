#pragma once

#include <string>
#include <string_view>

namespace idmill::db {

/// As one word of a POSIX shell.
inline std::string shell_word(std::string_view text) {
  std::string quoted = "'";
  for (const char c : text) {
    quoted += c == '\'' ? std::string("'\\''") : std::string(1, c);
  }
  return quoted + "'";
}

}  // namespace idmill::db
