// From CNG, which is part of Windows.

#include "platform/crypto.hpp"

#include "platform/windows/win32.hpp"
// Needs <windows.h> first.
#include <bcrypt.h>

#include <algorithm>
#include <initializer_list>
#include <new>

namespace idmill::detail {
namespace {

using ByteView = std::span<const std::uint8_t>;

/// Null on failure. Threads may share it. It is never closed, so static destructors may use it.
BCRYPT_ALG_HANDLE open_algorithm(const wchar_t* name, ULONG flags = 0) noexcept {
  BCRYPT_ALG_HANDLE algorithm = nullptr;
  return BCRYPT_SUCCESS(BCryptOpenAlgorithmProvider(&algorithm, name, nullptr, flags)) ? algorithm
                                                                                       : nullptr;
}

/// CNG's declarations lack `const`.
PUCHAR as_input(const void* bytes) noexcept {
  return static_cast<PUCHAR>(const_cast<void*>(bytes));
}

ByteView bytes_in(std::string_view text) noexcept { return {as_input(text.data()), text.size()}; }

/// `result` has exactly the digest's size.
bool run_hash(BCRYPT_ALG_HANDLE algorithm, ByteView key, std::initializer_list<ByteView> parts,
              std::span<std::uint8_t> result) noexcept {
  BCRYPT_HASH_HANDLE hash = nullptr;
  if (!BCRYPT_SUCCESS(BCryptCreateHash(algorithm, &hash, nullptr, 0, as_input(key.data()),
                                       static_cast<ULONG>(key.size()), 0))) {
    return false;
  }
  bool good = true;
  for (ByteView part : parts) {
    while (good && !part.empty()) {
      const auto size = static_cast<ULONG>(std::min(part.size(), most_at_once));
      good = BCRYPT_SUCCESS(BCryptHashData(hash, as_input(part.data()), size, 0));
      part = part.subspan(size);
    }
  }
  good = good && BCRYPT_SUCCESS(
                     BCryptFinishHash(hash, result.data(), static_cast<ULONG>(result.size()), 0));
  BCryptDestroyHash(hash);
  return good;
}

BCRYPT_ALG_HANDLE open_aes_ecb() noexcept {
  BCRYPT_ALG_HANDLE algorithm = open_algorithm(BCRYPT_AES_ALGORITHM);
  const NTSTATUS status =
      BCryptSetProperty(algorithm, BCRYPT_CHAINING_MODE, as_input(BCRYPT_CHAIN_MODE_ECB),
                        sizeof BCRYPT_CHAIN_MODE_ECB, 0);
  return BCRYPT_SUCCESS(status) ? algorithm : nullptr;
}

bool run_on_blocks(decltype(&BCryptEncrypt) run, BCRYPT_KEY_HANDLE key,
                   std::span<Bytes> blocks) noexcept {
  const auto size = static_cast<ULONG>(blocks.size_bytes());
  const auto bytes = reinterpret_cast<PUCHAR>(blocks.data());
  ULONG written = 0;
  return BCRYPT_SUCCESS(run(key, bytes, size, nullptr, nullptr, 0, bytes, size, &written, 0)) &&
         written == blocks.size_bytes();
}

}  // namespace

std::optional<Bytes> truncated_digest(Digest digest, const Bytes& prefix,
                                      std::string_view text) noexcept {
  struct Algorithm {
    BCRYPT_ALG_HANDLE handle;
    std::size_t size;
  };
  static const std::array<Algorithm, 3> algorithms{{{open_algorithm(BCRYPT_MD5_ALGORITHM), 16},
                                                    {open_algorithm(BCRYPT_SHA1_ALGORITHM), 20},
                                                    {open_algorithm(BCRYPT_SHA256_ALGORITHM), 32}}};
  const Algorithm& algorithm = algorithms[static_cast<std::size_t>(digest)];
  Key256 whole{};
  if (!run_hash(algorithm.handle, {}, {prefix, bytes_in(text)},
                std::span(whole).first(algorithm.size))) {
    return std::nullopt;
  }
  Bytes first{};
  std::copy_n(whole.begin(), first.size(), first.begin());
  return first;
}

bool hmac_sha256(std::span<const std::uint8_t> key, std::string_view message,
                 Key256& mac) noexcept {
  static const BCRYPT_ALG_HANDLE hmac =
      open_algorithm(BCRYPT_SHA256_ALGORITHM, BCRYPT_ALG_HANDLE_HMAC_FLAG);
  return run_hash(hmac, key, {bytes_in(message)}, mac);
}

// The system's generator is itself AES in counter mode, and runs in the process.
bool add_aes_keystream(const Key256& /*key*/, std::span<std::uint8_t> /*bytes*/) noexcept {
  return false;
}

void wipe(void* secret, std::size_t size) noexcept { SecureZeroMemory(secret, size); }

struct BlockCipher::State {
  BCRYPT_KEY_HANDLE key = nullptr;
};

std::optional<BlockCipher> BlockCipher::make(const Key256& key) noexcept {
  static const BCRYPT_ALG_HANDLE aes = open_aes_ecb();
  BlockCipher made;
  made.state_.reset(new (std::nothrow) State);
  if (!made.state_ ||
      !BCRYPT_SUCCESS(BCryptGenerateSymmetricKey(aes, &made.state_->key, nullptr, 0,
                                                 as_input(key.data()), sizeof key, 0))) {
    return std::nullopt;
  }
  return made;
}

bool BlockCipher::encrypt(std::span<Bytes> blocks) noexcept {
  return run_on_blocks(BCryptEncrypt, state_->key, blocks);
}

bool BlockCipher::decrypt(std::span<Bytes> blocks) noexcept {
  return run_on_blocks(BCryptDecrypt, state_->key, blocks);
}

void BlockCipher::Free::operator()(State* state) const noexcept {
  if (state->key != nullptr) {
    BCryptDestroyKey(state->key);
  }
  delete state;
}

}  // namespace idmill::detail
