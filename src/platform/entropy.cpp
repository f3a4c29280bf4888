#include "platform/entropy.hpp"

#include <algorithm>
#include <span>

#include "idmill/generate.hpp"
#include "platform/crypto.hpp"
#include "platform/platform.hpp"
#include "platform/system.hpp"

namespace idmill::detail {

IDMILL_HOT_THREAD_LOCAL constinit thread_local EntropyPool entropy_pool;

namespace {

/// The system calls that a thread makes before it gets a pool. Together they take a small part of
/// the 2 ms of OpenSSL's set-up, which a short program thus never pays.
constinit thread_local std::size_t kernel_requests_left = 256;

/// This thread's pool, or nothing if the kernel should serve a request of `size` bytes.
std::span<std::uint8_t> pool_storage_for(std::size_t size) noexcept {
  const std::size_t requests = size / kernel_request_size + 1;
  if (requests <= kernel_requests_left) {
    kernel_requests_left -= requests;
    return {};
  }
  kernel_requests_left = 0;
  return thread_pool_storage();
}

/// Stretches a fresh key from the kernel. Where there is no keystream, the kernel gives it all.
bool stretch_entropy(std::span<std::uint8_t> bytes) noexcept {
  Key256 key;
  if (!kernel_entropy(key)) {
    return false;
  }
  const bool stretched = add_aes_keystream(key, bytes);
  wipe(key.data(), key.size());
  return stretched || kernel_entropy(bytes);
}

bool refill_pool(std::span<std::uint8_t> storage) noexcept {
  // Read before the key is, so that a `reseed` between the two discards these bytes.
  const std::uint64_t epoch = entropy_epoch();
  entropy_pool = {};
  if (!stretch_entropy(storage)) {
    return false;
  }
  entropy_pool = {storage.data(), storage.data() + storage.size(), epoch};
  return true;
}

}  // namespace

bool system_entropy(std::span<std::uint8_t> bytes) noexcept {
  if (!entropy_pool.has(bytes.size())) {
    if (!watch_forks()) {
      return false;
    }
    const auto storage = pool_storage_for(bytes.size());
    if (storage.empty()) {
      return kernel_entropy(bytes);
    }
    if (bytes.size() > storage.size() / 2) {
      return stretch_entropy(bytes);
    }
    if (!refill_pool(storage)) {
      return false;
    }
  }
  std::copy_n(entropy_pool.take(bytes.size()), bytes.size(), bytes.begin());
  return true;
}

}  // namespace idmill::detail
