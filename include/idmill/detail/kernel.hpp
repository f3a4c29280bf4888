#pragma once

// The way into the fastest text routines that this CPU has.

#include "idmill/detail/bits.hpp"

namespace idmill::detail {

/// Each touches exactly the canonical text's bytes. After a failed parse `out` is unspecified.
void format_uuid(const Bytes& bytes, char* out) noexcept;
void format_ulid(const Bytes& bytes, char* out) noexcept;
bool parse_uuid(const char* text, Bytes& out) noexcept;
bool parse_ulid(const char* text, Bytes& out) noexcept;

}  // namespace idmill::detail
