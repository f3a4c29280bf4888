#pragma once

// All that the generator classes need from the system. A port defines these three functions.

#include <cstdint>
#include <span>

#include "idmill/timestamp.hpp"

namespace idmill::detail {

PreciseTime system_time() noexcept;

/// Cryptographic random bytes, or false.
[[nodiscard]] bool system_entropy(std::span<std::uint8_t> bytes) noexcept;

/// Never 0. It changes after a fork or `reseed()`, when random bits drawn before may have a twin.
std::uint64_t entropy_epoch() noexcept;

}  // namespace idmill::detail
