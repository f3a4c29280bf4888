#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <source_location>
#include <string_view>

#include "core/utf8.hpp"
#include "idmill/error.hpp"

namespace idmill::fuzz {

/// Each target defines this.
void try_input(std::string_view text);

inline void require(bool holds, std::source_location where = std::source_location::current()) {
  if (!holds) {
    std::fprintf(stderr, "%s:%u: this does not hold\n", where.file_name(), where.line());
    std::abort();
  }
}

/// A refusal has a code, a place within the text if any, and a reason that is safe on a terminal.
inline void require_explained(const Failure& failure, std::string_view text) {
  require(failure.code != Errc::ok);
  require(failure.offset == Failure::no_offset || failure.offset <= text.size());
  require(!failure.reason.empty() && detail::printable(failure.reason) == failure.reason);
}

}  // namespace idmill::fuzz
