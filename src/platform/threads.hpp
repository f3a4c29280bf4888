#pragma once

// What a process with one thread can skip.

#include <atomic>
#include <cstdint>

#if __has_include(<sys/single_threaded.h>)
#include <sys/single_threaded.h>
#endif

namespace idmill::detail {

/// Only glibc can say that there are none.
inline bool may_have_threads() noexcept {
#if __has_include(<sys/single_threaded.h>)
  return __libc_single_threaded == 0;
#else
  return true;
#endif
}

/// A relaxed compare_exchange_weak. On x86 a process with one thread leaves out the lock prefix,
/// which is most of its cost. It is still one instruction, so no signal handler comes between.
inline bool replace_if_unchanged(std::atomic<std::uint64_t>& word, std::uint64_t& expected,
                                 std::uint64_t desired) noexcept {
#ifdef __x86_64__
  if (!may_have_threads()) {
    bool replaced = false;
    asm volatile("cmpxchgq %3, %1" : "=@ccz"(replaced), "+m"(word), "+a"(expected) : "r"(desired));
    return replaced;
  }
#endif
  return word.compare_exchange_weak(expected, desired, std::memory_order_relaxed);
}

}  // namespace idmill::detail
