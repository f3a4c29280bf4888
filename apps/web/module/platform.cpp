// The library's clock and entropy, from the browser.

#include "platform/platform.hpp"

#include <algorithm>

// page/core.ts defines these, and imports.txt lists them for the linker.
extern "C" {
double browser_unix_ms();
void browser_random(std::uint8_t* bytes, std::size_t size);
}

namespace idmill::detail {

PreciseTime system_time() noexcept {
  return Timestamp{std::chrono::milliseconds{static_cast<std::int64_t>(browser_unix_ms())}};
}

bool system_entropy(std::span<std::uint8_t> bytes) noexcept {
  // crypto.getRandomValues refuses more. When it fails it throws, which ends the whole request.
  constexpr std::size_t most_at_once = 65'536;
  while (!bytes.empty()) {
    const std::size_t size = std::min(bytes.size(), most_at_once);
    browser_random(bytes.data(), size);
    bytes = bytes.subspan(size);
  }
  return true;
}

std::uint64_t entropy_epoch() noexcept { return 1; }

}  // namespace idmill::detail
