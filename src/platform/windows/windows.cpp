#include "platform/windows/win32.hpp"
// Needs <windows.h> first.
#include <bcrypt.h>

#include <algorithm>
#include <array>
#include <chrono>

#include "idmill/generate.hpp"
#include "platform/entropy.hpp"
#include "platform/platform.hpp"
#include "platform/system.hpp"

namespace idmill {
namespace detail {

bool add_fork_handlers(ForkHandler /*before*/, ForkHandler /*in_parent*/,
                       ForkHandler /*in_child*/) noexcept {
  return true;
}

void wipe_on_fork(void* /*pages*/, std::size_t /*size*/) noexcept {}

std::span<std::uint8_t> thread_pool_storage() noexcept {
  // It has no destructor to wipe it: mingw-w64 frees a thread's variables before it runs theirs.
  static constinit thread_local std::array<std::uint8_t, entropy_pool_size> storage{};
  return storage;
}

PreciseTime system_time() noexcept {
  using namespace std::chrono;
  constexpr PreciseTime windows_epoch = sys_days{1601y / January / 1};
  FILETIME now{};
  GetSystemTimePreciseAsFileTime(&now);
  return windows_epoch +
         PreciseTime::duration{std::int64_t{now.dwHighDateTime} << 32 | now.dwLowDateTime};
}

std::int64_t process_id() noexcept { return GetCurrentProcessId(); }

}  // namespace detail

bool kernel_entropy(std::span<std::uint8_t> bytes) noexcept {
  while (!bytes.empty()) {
    const auto size = static_cast<ULONG>(std::min(bytes.size(), detail::most_at_once));
    if (!BCRYPT_SUCCESS(
            BCryptGenRandom(nullptr, bytes.data(), size, BCRYPT_USE_SYSTEM_PREFERRED_RNG))) {
      return false;
    }
    bytes = bytes.subspan(size);
  }
  return true;
}

}  // namespace idmill
