#pragma once

// State that a forked child must not inherit, and the locks that are kept in it.

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <mutex>

#include "idmill/export.h"

namespace idmill::detail {

// Only Linux wipes pages, and other systems' linkers refuse a large alignment.
#if defined(__x86_64__) || defined(__i386__) || !defined(__linux__)
inline constexpr std::size_t largest_page_size = 4096;
#else
inline constexpr std::size_t largest_page_size = 65536;
#endif
inline constexpr std::size_t cache_line_size = 128;

/// All zeros in a forked child. A fork handler sees to that, and so does the kernel, for the forks
/// that run no handlers. Neither is enough alone: qemu-user ignores the request to the kernel.
struct alignas(largest_page_size) ForkWiped {
  /// What `entropy_epoch` returns, or 0 until it is next called.
  std::atomic<std::uint64_t> epoch{0};
  alignas(cache_line_size) std::atomic<bool> ulid_lock{false};
  alignas(cache_line_size) std::atomic<bool> gregorian_lock{false};
  alignas(cache_line_size) std::atomic<int> openssl_users{0};
  std::atomic<int> openssl_pauses{0};
};

IDMILL_LOCAL extern constinit ForkWiped fork_wiped;

/// Installs the fork handlers if need be. Without them no random state may be kept.
bool watch_forks() noexcept;

void wait_for_lock(std::atomic<bool>& lock) noexcept;

/// Holds one of the locks in `fork_wiped`. A child finds the lock free, and what it guards perhaps
/// half written; the new epoch tells it to start afresh.
class ForkAwareLock {
 public:
  explicit ForkAwareLock(std::atomic<bool>& lock) noexcept : lock_(lock) {
    while (lock_.exchange(true, std::memory_order_acquire)) [[unlikely]] {
      wait_for_lock(lock_);
    }
  }
  ForkAwareLock(const ForkAwareLock&) = delete;
  ForkAwareLock& operator=(const ForkAwareLock&) = delete;
  ~ForkAwareLock() { lock_.store(false, std::memory_order_release); }

 private:
  std::atomic<bool>& lock_;
};

/// Keeps fork waiting while this thread is in OpenSSL, whose locks would stay held in the child.
class ForkBarrier {
 public:
  /// Waits for a fork that is under way.
  ForkBarrier() noexcept;
  /// Does not wait, so that a thread may hold a lock that another fork handler wants.
  explicit ForkBarrier(std::try_to_lock_t /*tag*/) noexcept;
  ForkBarrier(const ForkBarrier&) = delete;
  ForkBarrier& operator=(const ForkBarrier&) = delete;
  ~ForkBarrier();

  explicit operator bool() const noexcept { return entered_; }

 private:
  bool entered_ = true;
};

/// Returns when no other thread is still within a ForkBarrier that it entered before the call.
void drain_fork_barriers() noexcept;

/// Whether this process descends from one that had other threads when it forked. Any of them may
/// have held a lock of OpenSSL's, on the program's own behalf.
bool forked_among_threads() noexcept;

}  // namespace idmill::detail
