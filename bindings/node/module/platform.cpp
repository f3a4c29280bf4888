// The library's clock and entropy, from JavaScript.

#include "platform/platform.hpp"

#include <algorithm>

#include "message.hpp"

// ../src/instance.ts defines these, and imports.txt lists them for the linker.
extern "C" {
double host_unix_ms();
void host_random(std::uint8_t* bytes, std::size_t size);
}

namespace idmill::detail {
namespace {

std::uint64_t reseeds = 0;

}  // namespace

PreciseTime system_time() noexcept {
  return Timestamp{std::chrono::milliseconds{static_cast<std::int64_t>(host_unix_ms())}};
}

bool system_entropy(std::span<std::uint8_t> bytes) noexcept {
  // crypto.getRandomValues refuses more. When it fails it throws, which ends the whole call.
  constexpr std::size_t most_at_once = 65'536;
  while (!bytes.empty()) {
    const std::size_t size = std::min(bytes.size(), most_at_once);
    host_random(bytes.data(), size);
    bytes = bytes.subspan(size);
  }
  return true;
}

std::uint64_t entropy_epoch() noexcept { return reseeds + 1; }

IDMILL_WASM_EXPORT(reseed_module)() { ++reseeds; }

}  // namespace idmill::detail
