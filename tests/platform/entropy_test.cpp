#include <gtest/gtest.h>
#include <sys/random.h>

#include <cerrno>

#include "platform/platform.hpp"
#include "support/generation.hpp"
#include "support/live_generators.hpp"

namespace {
thread_local bool kernel_fails = false;
thread_local std::size_t kernel_calls = 0;
}  // namespace

/// Takes the place of the C library's, for this whole program.
extern "C" int getentropy(void* buffer, std::size_t length) {
  ++kernel_calls;
  if (kernel_fails) {
    errno = EIO;
    return -1;
  }
  return getrandom(buffer, length, 0) == static_cast<ssize_t>(length) ? 0 : -1;
}

namespace idmill::test {
namespace {

void expect_no_ids() {
  for (const LiveGenerator& generator : live_generators) {
    EXPECT_EQ(error_of(generator.one), Errc::entropy_failure) << generator;
  }
  for (const auto fill : {fill_uuid7, fill_uuid4, fill_uuid1, fill_uuid6}) {
    for (const std::size_t count : {3U, 3000U}) {
      std::vector ids(count, Uuid::max());
      EXPECT_EQ(error_of([&] { fill(ids); }), Errc::entropy_failure);
      EXPECT_EQ(ids, std::vector<Uuid>(count));
    }
  }
  std::string symbols = "abc";
  EXPECT_EQ(error_of([&] { fill_nanoid(symbols); }), Errc::entropy_failure);
  EXPECT_EQ(symbols, std::string(3, '\0'));
  EXPECT_EQ(error_of([] { nanoid(5, Alphabet()); }), Errc::entropy_failure);
  EXPECT_EQ(error_of([] { uuid7_at(at_ms(5)); }), Errc::entropy_failure);
  EXPECT_EQ(error_of([] { uuid1_at(at_ms(5)); }), Errc::entropy_failure);
  EXPECT_EQ(error_of([] { Uuid7Generator().next(); }), Errc::entropy_failure);
}

/// On a new thread, which has made no ids yet.
void fail_and_recover(void (*prepare)()) {
  std::thread([prepare] {
    prepare();
    reseed();
    kernel_fails = true;
    expect_no_ids();
    kernel_fails = false;
    for (const LiveGenerator& generator : live_generators) {
      EXPECT_NE(generator.one(), generator.one());
    }
  }).join();
}

TEST(EntropyFailure, GivesNoIdBeforeAThreadHasAPool) {
  fail_and_recover([] {});
}

TEST(EntropyFailure, GivesNoIdFromAStalePool) { fail_and_recover(warm_up); }

TEST(EntropyFailure, GivesNoIdTwiceWhenThePoolRunsOut) {
  warm_up();
  std::vector<Uuid> ids;
  kernel_fails = true;
  for (int i = 0; i < 1100; ++i) {
    error_of([&] { ids.push_back(uuid4()); });
  }
  kernel_fails = false;
  EXPECT_LE(ids.size(), 1024);
  EXPECT_EQ(count_duplicates(ids), 0);
}

TEST(EntropyPool, TakesAFreshKeyForEvery16KiB) {
  warm_up();
  reseed();
  kernel_calls = 0;
  for (int i = 0; i < 10 * 1024; ++i) {
    uuid4();
  }
  EXPECT_EQ(kernel_calls, 10);
}

TEST(EntropyPool, NeverGivesTheSameBytesTwice) {
  warm_up();
  std::vector<std::uint64_t> words;
  for (const std::size_t count : {1U, 1023U, 1024U, 1025U, 2047U, 2048U, 3U, 1000U, 1000U, 9000U}) {
    words.resize(words.size() + count);
    auto* added = reinterpret_cast<std::uint8_t*>(&words[words.size() - count]);
    ASSERT_TRUE(detail::system_entropy({added, count * sizeof(std::uint64_t)}));
  }
  EXPECT_EQ(count_duplicates(words), 0);
}

TEST(Reseed, DiscardsThePoolsOfOtherThreads) {
  warm_up();
  reseed();
  uuid4();
  kernel_calls = 0;
  std::thread(reseed).join();
  uuid4();
  EXPECT_EQ(kernel_calls, 1);
}

}  // namespace
}  // namespace idmill::test
