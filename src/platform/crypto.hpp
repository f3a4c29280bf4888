#pragma once

// Digests and AES, from OpenSSL on Linux and from the system elsewhere. Each call is safe while
// another thread forks. An empty result or `false` is reported as Errc::crypto_failure.

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string_view>

#include "idmill/detail/bits.hpp"

namespace idmill::detail {

using Key256 = std::array<std::uint8_t, 32>;

enum class Digest { md5, sha1, sha256 };

/// The first 16 bytes of the digest of `prefix` and then `text`.
std::optional<Bytes> truncated_digest(Digest digest, const Bytes& prefix,
                                      std::string_view text) noexcept;

/// Writes to `mac`, so that no copy of a subkey is left to wipe.
[[nodiscard]] bool hmac_sha256(std::span<const std::uint8_t> key, std::string_view message,
                               Key256& mac) noexcept;

/// Encrypts `bytes` with AES-256-CTR, which under a fresh key makes them random whatever they were.
/// It declines whenever OpenSSL might block or crash: during a fork, and once exit has begun. Other
/// systems always decline.
[[nodiscard]] bool add_aes_keystream(const Key256& key, std::span<std::uint8_t> bytes) noexcept;

/// Zeroes a secret, in a way that the compiler cannot leave out.
void wipe(void* secret, std::size_t size) noexcept;

/// AES-256 on single blocks. It belongs to one thread at a time, and wipes its key when destroyed.
class BlockCipher {
 public:
  static std::optional<BlockCipher> make(const Key256& key) noexcept;

  [[nodiscard]] bool encrypt(Bytes& block) noexcept { return encrypt(std::span(&block, 1)); }
  [[nodiscard]] bool decrypt(Bytes& block) noexcept { return decrypt(std::span(&block, 1)); }

  /// Each block by itself, and many times faster than a call for each.
  [[nodiscard]] bool encrypt(std::span<Bytes> blocks) noexcept;
  [[nodiscard]] bool decrypt(std::span<Bytes> blocks) noexcept;

 private:
  struct State;
  struct Free {
    void operator()(State* state) const noexcept;
  };

  BlockCipher() = default;

  std::unique_ptr<State, Free> state_;
};

}  // namespace idmill::detail
