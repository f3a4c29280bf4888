// From CommonCrypto, which is part of macOS.

#include "platform/crypto.hpp"

#include <CommonCrypto/CommonCryptor.h>
#include <CommonCrypto/CommonDigest.h>
#include <CommonCrypto/CommonHMAC.h>

#include <algorithm>
#include <cstring>
#include <new>

// Apple deprecates MD5, which defines a v3.
#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Wdeprecated-declarations"

namespace idmill::detail {
namespace {

template <class Context, auto begin, auto add, auto end>
Bytes digest_with(const Bytes& prefix, std::string_view text) noexcept {
  constexpr std::size_t most_at_once = 1 << 30;
  Context context;
  begin(&context);
  add(&context, prefix.data(), sizeof prefix);
  while (!text.empty()) {
    const std::size_t size = std::min(text.size(), most_at_once);
    add(&context, text.data(), static_cast<CC_LONG>(size));
    text.remove_prefix(size);
  }
  std::array<std::uint8_t, CC_SHA256_DIGEST_LENGTH> whole{};
  end(whole.data(), &context);
  Bytes first{};
  std::copy_n(whole.begin(), first.size(), first.begin());
  return first;
}

bool run_on_blocks(CCOperation operation, const Key256& key, std::span<Bytes> blocks) noexcept {
  std::size_t written = 0;
  return CCCrypt(operation, kCCAlgorithmAES, kCCOptionECBMode, key.data(), key.size(), nullptr,
                 blocks.data(), blocks.size_bytes(), blocks.data(), blocks.size_bytes(),
                 &written) == kCCSuccess &&
         written == blocks.size_bytes();
}

}  // namespace

std::optional<Bytes> truncated_digest(Digest digest, const Bytes& prefix,
                                      std::string_view text) noexcept {
  switch (digest) {
    case Digest::md5:
      return digest_with<CC_MD5_CTX, CC_MD5_Init, CC_MD5_Update, CC_MD5_Final>(prefix, text);
    case Digest::sha1:
      return digest_with<CC_SHA1_CTX, CC_SHA1_Init, CC_SHA1_Update, CC_SHA1_Final>(prefix, text);
    case Digest::sha256:
      return digest_with<CC_SHA256_CTX, CC_SHA256_Init, CC_SHA256_Update, CC_SHA256_Final>(prefix,
                                                                                           text);
  }
  return std::nullopt;
}

bool hmac_sha256(std::span<const std::uint8_t> key, std::string_view message,
                 Key256& mac) noexcept {
  CCHmac(kCCHmacAlgSHA256, key.data(), key.size(), message.data(), message.size(), mac.data());
  return true;
}

bool add_aes_keystream(const Key256& /*key*/, std::span<std::uint8_t> /*bytes*/) noexcept {
  return false;
}

void wipe(void* secret, std::size_t size) noexcept {
  std::memset(secret, 0, size);
  asm volatile("" : : "r"(secret) : "memory");
}

struct BlockCipher::State {
  Key256 key;
};

std::optional<BlockCipher> BlockCipher::make(const Key256& key) noexcept {
  BlockCipher made;
  made.state_.reset(new (std::nothrow) State{key});
  return made.state_ ? std::optional(std::move(made)) : std::nullopt;
}

bool BlockCipher::encrypt(std::span<Bytes> blocks) noexcept {
  return run_on_blocks(kCCEncrypt, state_->key, blocks);
}

bool BlockCipher::decrypt(std::span<Bytes> blocks) noexcept {
  return run_on_blocks(kCCDecrypt, state_->key, blocks);
}

void BlockCipher::Free::operator()(State* state) const noexcept {
  wipe(state, sizeof *state);
  delete state;
}

}  // namespace idmill::detail

#pragma clang diagnostic pop
