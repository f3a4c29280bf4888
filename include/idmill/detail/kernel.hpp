#pragma once

// The way into the fastest text routines that this CPU has.

#include <cstdint>

#include "idmill/detail/bits.hpp"
#include "idmill/export.h"

namespace idmill::detail {

/// One instruction set's routines for a single id of 16 bytes. Each touches exactly the canonical
/// text's bytes, and a failed parse leaves the id as it was.
struct IdRoutines {
  using Format = void (*)(const std::uint8_t* id, char* text) noexcept;
  using Parse = bool (*)(const char* text, std::uint8_t* id) noexcept;

  Format format_uuid;
  Format format_ulid;
  Parse parse_uuid;
  Parse parse_ulid;
};

/// Never null: until the first call it points to routines that choose a kernel, so that static
/// constructors may use it. It is read here because a second call would cost as much as the work.
IDMILL_API extern const IdRoutines* active_routines;

inline const IdRoutines& id_routines() noexcept {
  return *__atomic_load_n(&active_routines, __ATOMIC_RELAXED);
}

inline void format_uuid(const Bytes& bytes, char* out) noexcept {
  id_routines().format_uuid(bytes.data(), out);
}

inline void format_ulid(const Bytes& bytes, char* out) noexcept {
  id_routines().format_ulid(bytes.data(), out);
}

inline bool parse_uuid(const char* text, Bytes& out) noexcept {
  return id_routines().parse_uuid(text, out.data());
}

inline bool parse_ulid(const char* text, Bytes& out) noexcept {
  return id_routines().parse_ulid(text, out.data());
}

}  // namespace idmill::detail
