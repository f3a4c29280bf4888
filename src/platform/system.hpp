#pragma once

// What each system's folder defines, besides `system_time`, `kernel_entropy`, crypto.hpp and
// secret_file.hpp. posix/ has what Linux and macOS share.

#include <cstddef>
#include <cstdint>
#include <span>

namespace idmill::detail {

using ForkHandler = void (*)();

/// True where there is no fork.
bool add_fork_handlers(ForkHandler before, ForkHandler in_parent, ForkHandler in_child) noexcept;

/// Asks the kernel to zero these whole pages in a child. It may not.
void wipe_on_fork(void* pages, std::size_t size) noexcept;

/// `entropy_pool_size` bytes for this thread's pool. Empty when memory is short, or the thread is
/// ending.
std::span<std::uint8_t> thread_pool_storage() noexcept;

std::int64_t process_id() noexcept;

}  // namespace idmill::detail
