#include <pthread.h>
#include <sys/random.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <ctime>
#include <memory>
#include <new>

#include "idmill/generate.hpp"
#include "idmill/instant.hpp"
#include "platform/crypto.hpp"
#include "platform/entropy.hpp"
#include "platform/platform.hpp"
#include "platform/system.hpp"

namespace idmill {
namespace detail {
namespace {

constinit thread_local bool pool_released = false;

class PoolStorage {
 public:
  PoolStorage() = default;
  PoolStorage(const PoolStorage&) = delete;
  PoolStorage& operator=(const PoolStorage&) = delete;

  ~PoolStorage() {
    pool_released = true;
    entropy_pool = {};
    if (block_) {
      wipe(block_.get(), sizeof(Block));
    }
  }

  /// Empty when memory is short.
  std::span<std::uint8_t> bytes() noexcept {
    return block_ ? block_->bytes : std::span<std::uint8_t>();
  }

 private:
  struct alignas(cache_line_size) Block {
    std::array<std::uint8_t, entropy_pool_size> bytes;
  };

  std::unique_ptr<Block> block_{new (std::nothrow) Block{}};
};

}  // namespace

std::span<std::uint8_t> thread_pool_storage() noexcept {
  if (pool_released) {
    return {};
  }
  // The C++ runtime keeps the library loaded until this destructor has run, whatever dlclose says.
  thread_local PoolStorage storage;
  return storage.bytes();
}

PreciseTime system_time() noexcept {
  using std::chrono::duration_cast;
  // std::chrono::system_clock would wrap around in the year 2262.
  std::timespec now{};
  if (clock_gettime(CLOCK_REALTIME, &now) != 0) {
    return PreciseTime::max();
  }
  return Instant(std::chrono::sys_seconds{std::chrono::seconds{now.tv_sec}}).time() +
         duration_cast<PreciseTime::duration>(std::chrono::nanoseconds{now.tv_nsec});
}

bool add_fork_handlers(ForkHandler before, ForkHandler in_parent, ForkHandler in_child) noexcept {
  return pthread_atfork(before, in_parent, in_child) == 0;
}

std::int64_t process_id() noexcept { return getpid(); }

}  // namespace detail

bool kernel_entropy(std::span<std::uint8_t> bytes) noexcept {
  while (!bytes.empty()) {
    const std::size_t size = std::min(bytes.size(), detail::kernel_request_size);
    if (getentropy(bytes.data(), size) != 0) {
      return false;
    }
    bytes = bytes.subspan(size);
  }
  return true;
}

}  // namespace idmill
