#include "platform/crypto.hpp"

#include <openssl/crypto.h>
#include <openssl/err.h>
#include <openssl/evp.h>

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <mutex>
#include <new>

#include "platform/process.hpp"

namespace idmill::detail {
namespace {

/// Without NO_ATEXIT, OpenSSL would shut down before static destructors that may need a digest. If
/// the program set OpenSSL up first it does shut down, and from then on this is false.
bool openssl_ready() noexcept {
  return OPENSSL_init_crypto(OPENSSL_INIT_NO_ATEXIT | OPENSSL_INIT_LOAD_CONFIG, nullptr) == 1;
}

/// An algorithm that is looked up once, since a look-up costs more than most uses.
template <class Algorithm, auto fetch, auto release>
class Fetched {
 public:
  constexpr explicit Fetched(const char* name) noexcept : name_(name) {}

  bool is_cached() const noexcept { return cached_ != nullptr; }

  /// Null on failure. Call it within a ForkBarrier.
  const Algorithm* get() noexcept {
    if (!openssl_ready()) {
      return nullptr;
    }
    if (!is_cached()) {
      // An error left in the queue would be taken for one of the program's own TLS connections.
      ERR_set_mark();
      Algorithm* found = fetch(nullptr, name_, nullptr);
      ERR_pop_to_mark();
      Algorithm* none = nullptr;
      if (!cached_.compare_exchange_strong(none, found)) {
        release(found);
      }
    }
    return cached_;
  }

 private:
  const char* name_;
  std::atomic<Algorithm*> cached_{nullptr};
};

using FetchedDigest = Fetched<EVP_MD, EVP_MD_fetch, EVP_MD_free>;
using FetchedCipher = Fetched<EVP_CIPHER, EVP_CIPHER_fetch, EVP_CIPHER_free>;

constinit std::array<FetchedDigest, 3> digest_algorithms{
    FetchedDigest("MD5"), FetchedDigest("SHA1"), FetchedDigest("SHA2-256")};
constinit FetchedCipher aes_ctr("AES-256-CTR");
constinit FetchedCipher aes_ecb("AES-256-ECB");

constinit std::atomic<bool> exit_has_begun{false};

void stop_keystreams() noexcept {
  exit_has_begun = true;
  drain_fork_barriers();
}

const EVP_CIPHER* keystream_cipher() noexcept {
  // A look-up takes locks that a thread of the parent may have held; using its result takes none.
  if (exit_has_begun || (!aes_ctr.is_cached() && forked_among_threads())) {
    return nullptr;
  }
  const EVP_CIPHER* cipher = aes_ctr.get();
  // Registered after any exit handler of OpenSSL's, ours runs before it.
  static const bool stops_at_exit = std::atexit(stop_keystreams) == 0;
  return stops_at_exit ? cipher : nullptr;
}

/// Works in place. A context that has its key takes no lock, so this needs no ForkBarrier.
bool run_cipher(EVP_CIPHER_CTX* context, std::span<std::uint8_t> bytes) noexcept {
  constexpr std::size_t most_at_once = 1 << 30;
  while (!bytes.empty()) {
    const auto size = static_cast<int>(std::min(bytes.size(), most_at_once));
    int written = 0;
    if (EVP_CipherUpdate(context, bytes.data(), &written, bytes.data(), size) != 1 ||
        written != size) {
      return false;
    }
    bytes = bytes.subspan(static_cast<std::size_t>(size));
  }
  return true;
}

bool run_on_blocks(EVP_CIPHER_CTX* context, std::span<Bytes> blocks) noexcept {
  return openssl_ready() &&
         run_cipher(context, {reinterpret_cast<std::uint8_t*>(blocks.data()), blocks.size_bytes()});
}

}  // namespace

std::optional<Bytes> truncated_digest(Digest digest, const Bytes& prefix,
                                      std::string_view text) noexcept {
  const ForkBarrier barrier;
  const EVP_MD* algorithm = digest_algorithms[static_cast<std::size_t>(digest)].get();
  if (!algorithm) {
    return std::nullopt;
  }
  const std::unique_ptr<EVP_MD_CTX, decltype(&EVP_MD_CTX_free)> context(EVP_MD_CTX_new(),
                                                                        EVP_MD_CTX_free);
  std::array<std::uint8_t, EVP_MAX_MD_SIZE> whole{};
  if (!context || EVP_DigestInit_ex2(context.get(), algorithm, nullptr) != 1 ||
      EVP_DigestUpdate(context.get(), prefix.data(), prefix.size()) != 1 ||
      EVP_DigestUpdate(context.get(), text.data(), text.size()) != 1 ||
      EVP_DigestFinal_ex(context.get(), whole.data(), nullptr) != 1) {
    return std::nullopt;
  }
  Bytes first{};
  std::copy_n(whole.begin(), first.size(), first.begin());
  return first;
}

bool hmac_sha256(std::span<const std::uint8_t> key, std::string_view message,
                 Key256& mac) noexcept {
  const ForkBarrier barrier;
  return openssl_ready() &&
         EVP_Q_mac(nullptr, "HMAC", nullptr, "SHA2-256", nullptr, key.data(), key.size(),
                   reinterpret_cast<const unsigned char*>(message.data()), message.size(),
                   mac.data(), mac.size(), nullptr) != nullptr;
}

bool add_aes_keystream(const Key256& key, std::span<std::uint8_t> bytes) noexcept {
  const ForkBarrier barrier(std::try_to_lock);
  const EVP_CIPHER* cipher = barrier ? keystream_cipher() : nullptr;
  if (!cipher) {
    return false;
  }
  const std::unique_ptr<EVP_CIPHER_CTX, decltype(&EVP_CIPHER_CTX_free)> context(
      EVP_CIPHER_CTX_new(), EVP_CIPHER_CTX_free);
  constexpr Bytes first_counter{};
  return context &&
         EVP_EncryptInit_ex2(context.get(), cipher, key.data(), first_counter.data(), nullptr) ==
             1 &&
         run_cipher(context.get(), bytes);
}

void wipe(void* secret, std::size_t size) noexcept { OPENSSL_cleanse(secret, size); }

struct BlockCipher::State {
  EVP_CIPHER_CTX* encryption = nullptr;
  EVP_CIPHER_CTX* decryption = nullptr;
};

std::optional<BlockCipher> BlockCipher::make(const Key256& key) noexcept {
  // Declared first, since freeing a context enters a barrier of its own.
  BlockCipher made;
  made.state_.reset(new (std::nothrow) State);
  const ForkBarrier barrier;
  const EVP_CIPHER* cipher = aes_ecb.get();
  const auto start = [&](EVP_CIPHER_CTX*& context, int encrypts) {
    context = EVP_CIPHER_CTX_new();
    return context != nullptr &&
           EVP_CipherInit_ex2(context, cipher, key.data(), nullptr, encrypts, nullptr) == 1 &&
           EVP_CIPHER_CTX_set_padding(context, 0) == 1;
  };
  if (!made.state_ || !cipher || !start(made.state_->encryption, 1) ||
      !start(made.state_->decryption, 0)) {
    return std::nullopt;
  }
  return made;
}

bool BlockCipher::encrypt(std::span<Bytes> blocks) noexcept {
  return run_on_blocks(state_->encryption, blocks);
}

bool BlockCipher::decrypt(std::span<Bytes> blocks) noexcept {
  return run_on_blocks(state_->decryption, blocks);
}

void BlockCipher::Free::operator()(State* state) const noexcept {
  const ForkBarrier barrier;
  if (openssl_ready()) {
    EVP_CIPHER_CTX_free(state->encryption);
    EVP_CIPHER_CTX_free(state->decryption);
  }
  delete state;
}

}  // namespace idmill::detail
