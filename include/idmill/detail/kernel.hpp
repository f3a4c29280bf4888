#pragma once

// The way into the fastest text routines that this CPU has.

#include <cstdint>

#include "idmill/detail/bits.hpp"
#include "idmill/export.h"

#if defined(__GNUC__) && defined(__x86_64__) && defined(__SSE2__)
#define IDMILL_INLINE_SSE
#include "idmill/detail/sse_text.hpp"
#ifdef __AVX2__
#include "idmill/detail/avx2_text.hpp"
#endif
#endif
#ifndef __GNUC__
#include <atomic>
#endif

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

/// Set when the library is loaded, if the kernel to be used is more than the portable one.
IDMILL_API extern bool inlines_ssse3;

inline const IdRoutines& id_routines() noexcept {
#ifdef __GNUC__
  return *__atomic_load_n(&active_routines, __ATOMIC_RELAXED);
#else
  return *std::atomic_ref(active_routines).load(std::memory_order_relaxed);
#endif
}

inline void format_uuid(const Bytes& bytes, char* out) noexcept {
#if !defined(IDMILL_INLINE_SSE)
  id_routines().format_uuid(bytes.data(), out);
#elif defined(__AVX2__)
  avx2::format_uuid(bytes.data(), out);
#else
  if (__atomic_load_n(&inlines_ssse3, __ATOMIC_RELAXED)) [[likely]] {
    sse::format_uuid_ssse3(bytes.data(), out);
  } else {
    sse::format_uuid(bytes.data(), out);
  }
#endif
}

inline void format_ulid(const Bytes& bytes, char* out) noexcept {
  id_routines().format_ulid(bytes.data(), out);
}

inline bool parse_uuid(const char* text, Bytes& out) noexcept {
#ifdef IDMILL_INLINE_SSE
  return sse::parse_uuid(text, out.data());
#else
  return id_routines().parse_uuid(text, out.data());
#endif
}

inline bool parse_ulid(const char* text, Bytes& out) noexcept {
  return id_routines().parse_ulid(text, out.data());
}

}  // namespace idmill::detail
