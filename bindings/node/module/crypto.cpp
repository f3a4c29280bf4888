// The library's digests and AES, from node:crypto. A host that has none throws, which ends the
// call.

#include "platform/crypto.hpp"

#include <algorithm>
#include <memory>
#include <string>

// ../src/instance.ts defines these, and imports.txt lists them for the linker.
extern "C" {
void host_digest(idmill::detail::Digest digest, const char* text, std::size_t size,
                 std::uint8_t* first_16);
void host_hmac_sha256(const std::uint8_t* key, std::size_t key_size, const char* text,
                      std::size_t size, std::uint8_t* mac);
void host_aes(const std::uint8_t* key, bool encrypts, void* blocks, std::size_t size);
}

namespace idmill::detail {

/// The host keeps the key schedule.
struct BlockCipher::State {
  Key256 key;
};

std::optional<Bytes> truncated_digest(Digest digest, const Bytes& prefix,
                                      std::string_view text) noexcept {
  const std::string whole = std::string(prefix.begin(), prefix.end()).append(text);
  Bytes first{};
  host_digest(digest, whole.data(), whole.size(), first.data());
  return first;
}

bool hmac_sha256(std::span<const std::uint8_t> key, std::string_view message,
                 Key256& mac) noexcept {
  host_hmac_sha256(key.data(), key.size(), message.data(), message.size(), mac.data());
  return true;
}

void wipe(void* secret, std::size_t size) noexcept {
  std::fill_n(static_cast<volatile std::uint8_t*>(secret), size, 0);
}

std::optional<BlockCipher> BlockCipher::make(const Key256& key) noexcept {
  BlockCipher made;
  made.state_.reset(std::make_unique<State>(State{key}).release());
  return made;
}

bool BlockCipher::encrypt(std::span<Bytes> blocks) noexcept {
  host_aes(state_->key.data(), true, blocks.data(), blocks.size_bytes());
  return true;
}

bool BlockCipher::decrypt(std::span<Bytes> blocks) noexcept {
  host_aes(state_->key.data(), false, blocks.data(), blocks.size_bytes());
  return true;
}

void BlockCipher::Free::operator()(State* state) const noexcept {
  wipe(state->key.data(), state->key.size());
  delete state;
}

}  // namespace idmill::detail
