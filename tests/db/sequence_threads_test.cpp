// Needs no server, so that it can run under ThreadSanitizer.

#include <gtest/gtest.h>
#include <unistd.h>

#include <algorithm>
#include <cstdint>
#include <filesystem>
#include <iterator>
#include <string>
#include <thread>
#include <vector>

#include "idmill/db/sequence.hpp"
#include "idmill/generate.hpp"

namespace idmill::db {
namespace {

class SequenceThreads : public testing::Test {
 protected:
  static constexpr std::size_t threads = 4;

  void TearDown() override { std::filesystem::remove(file); }

  /// What the threads took, in order. `work` adds to its own list.
  static std::vector<std::int64_t> in_threads(const auto& work) {
    std::vector<std::vector<std::int64_t>> taken(threads);
    {
      std::vector<std::jthread> workers;
      workers.reserve(threads);
      for (auto& ids : taken) {
        workers.emplace_back([&] { work(ids); });
      }
    }
    std::vector<std::int64_t> all;
    for (const auto& ids : taken) {
      all.insert(all.end(), ids.begin(), ids.end());
    }
    std::ranges::sort(all);
    return all;
  }

  std::string file = testing::TempDir() + "idmill-counters-" + std::to_string(getpid());
  std::string url = "sqlite:" + file;
};

TEST_F(SequenceThreads, ShareNoIdAcrossBlocksAndReseeds) {
  create_counter(url, "ids");
  auto blocks = SequenceBlocks::from_counter(url, "ids", {.block_size = 300});
  const auto all = in_threads([&](std::vector<std::int64_t>& ids) {
    ids.resize(400);
    blocks.fill(ids);
    reseed();
    std::generate_n(std::back_inserter(ids), 600, [&] { return blocks.next(); });
  });
  EXPECT_EQ(all.size(), threads * 1000);
  EXPECT_EQ(std::ranges::adjacent_find(all), all.end());
}

TEST_F(SequenceThreads, TakeEveryValueBeforeTheSourceRunsOut) {
  create_counter(url, "ids", {.first = 1, .last = 2000});
  auto blocks = SequenceBlocks::from_counter(url, "ids", {.block_size = 300});
  const auto all = in_threads([&](std::vector<std::int64_t>& ids) {
    try {
      for (;;) {
        ids.push_back(blocks.next());
      }
    } catch (const Error& error) {
      EXPECT_EQ(error.code(), Errc::overflow);
    }
  });
  EXPECT_EQ(all.size(), 2000U);
  EXPECT_EQ(std::ranges::adjacent_find(all), all.end());
}

}  // namespace
}  // namespace idmill::db
