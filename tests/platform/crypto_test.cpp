#include "platform/crypto.hpp"

#include <gtest/gtest.h>

#include <numeric>
#include <vector>

#include "idmill/uuid.hpp"

namespace idmill::detail {
namespace {

Bytes block_of(std::string_view hex) { return Uuid::parse(hex).bytes(); }

Bytes block_at(std::span<const std::uint8_t> bytes, std::size_t index) {
  Bytes block{};
  std::copy_n(&bytes[index * block.size()], block.size(), block.begin());
  return block;
}

Key256 counting_key() {
  Key256 key{};
  std::iota(key.begin(), key.end(), std::uint8_t{0});
  return key;
}

BlockCipher counting_cipher() {
  auto cipher = BlockCipher::make(counting_key());
  if (!cipher) {
    throw std::runtime_error("no AES");
  }
  return std::move(*cipher);
}

TEST(Hmac, GivesTheSecondCaseOfRfc4231) {
  Key256 mac{};
  const std::array<std::uint8_t, 4> key{'J', 'e', 'f', 'e'};
  ASSERT_TRUE(hmac_sha256(key, "what do ya want for nothing?", mac));
  EXPECT_EQ(block_at(mac, 0), block_of("5bdcc146bf60754e6a042426089575c7"));
  EXPECT_EQ(block_at(mac, 1), block_of("5a003f089d2739839dec58b964ec3843"));
}

TEST(BlockCipher, GivesTheExampleOfFips197ForEachBlockByItself) {
  BlockCipher cipher = counting_cipher();
  const Bytes plain = block_of("00112233445566778899aabbccddeeff");
  std::vector blocks(3, plain);
  ASSERT_TRUE(cipher.encrypt(blocks));
  EXPECT_EQ(blocks, std::vector(3, block_of("8ea2b7ca516745bfeafc49904b496089")));
  ASSERT_TRUE(cipher.decrypt(blocks[0]));
  ASSERT_TRUE(cipher.decrypt(std::span(blocks).subspan(1)));
  EXPECT_EQ(blocks, std::vector(3, plain));
}

// Other systems decline, and take every random byte from their own generator.
#ifdef __linux__
TEST(Keystream, IsTheEncryptedCounter) {
  constexpr std::size_t blocks = 3000;
  std::vector<std::uint8_t> stream(blocks * sizeof(Bytes) + 5);
  ASSERT_TRUE(add_aes_keystream(counting_key(), stream));
  BlockCipher cipher = counting_cipher();
  for (std::size_t i = 0; i < blocks; ++i) {
    Bytes counter = bytes_of({0, i});
    ASSERT_TRUE(cipher.encrypt(counter));
    ASSERT_EQ(block_at(stream, i), counter) << i;
  }
}
#endif

TEST(Wipe, LeavesZeros) {
  Key256 key = counting_key();
  wipe(key.data(), key.size());
  EXPECT_EQ(key, Key256{});
}

}  // namespace
}  // namespace idmill::detail
