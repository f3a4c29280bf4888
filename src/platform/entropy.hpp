#pragma once

// Each thread's pool of random bytes. `system_entropy` in platform.hpp is the way to them that
// always works; this is the shortcut for making one id.

#include <atomic>
#include <cstddef>
#include <cstdint>

#include "platform/process.hpp"
#include "platform/thread_local.hpp"

namespace idmill::detail {

inline constexpr std::size_t entropy_pool_size = 16384;

/// The most that one call of getentropy gives.
inline constexpr std::size_t kernel_request_size = 256;

struct EntropyPool {
  const std::uint8_t* next = nullptr;
  const std::uint8_t* end = nullptr;
  /// The `entropy_epoch` in which the bytes were made.
  std::uint64_t epoch = 0;

  /// Whether `size` bytes are left that no other process has. If not, use `system_entropy`.
  bool has(std::size_t size) const noexcept {
    return static_cast<std::size_t>(end - next) >= size &&
           epoch == fork_wiped.epoch.load(std::memory_order_relaxed);
  }

  const std::uint8_t* take(std::size_t size) noexcept {
    const std::uint8_t* bytes = next;
    next += size;
    return bytes;
  }
};

IDMILL_HOT_THREAD_LOCAL extern constinit thread_local EntropyPool entropy_pool;

}  // namespace idmill::detail
