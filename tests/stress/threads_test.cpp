#include <gtest/gtest.h>
#include <malloc.h>
#include <pthread.h>

#include <barrier>
#include <thread>

#include "support/child.hpp"
#include "support/generation.hpp"
#include "support/live_generators.hpp"

namespace idmill::test {
namespace {

constexpr std::size_t crowd_threads = 8;

/// Threads that each fill a share of `ids`, mostly one at a time. Before each call a thread takes
/// the latest id of the next thread in turn, itself included, which the new ones must exceed.
class Crowd {
 public:
  Crowd(const LiveGenerator& generator, std::span<Uuid> ids) : generator_(generator), ids_(ids) {}

  /// Returns how many calls gave ids out of order.
  std::size_t run() {
    std::vector<std::thread> threads;
    threads.reserve(crowd_threads);
    for (std::size_t thread = 1; thread < crowd_threads; ++thread) {
      threads.emplace_back(&Crowd::work, this, thread);
    }
    // After a fork only this thread has a pool from before it, so it must take part.
    work(0);
    for (std::thread& thread : threads) {
      thread.join();
    }
    return out_of_order_;
  }

 private:
  void work(std::size_t thread) {
    const std::size_t share = ids_.size() / crowd_threads;
    std::span<Uuid> left = ids_.subspan(thread * share, share);
    start_.arrive_and_wait();
    for (std::size_t call = 0; !left.empty(); ++call) {
      const auto made = left.first(std::min(left.size(), call % 700 == 0 ? call % 1021 + 2 : 1));
      const Uuid* earlier = latest_[call % crowd_threads];
      generator_.make(made);
      if (generator_.time_of && ((earlier && made[0] <= *earlier) || !strictly_increasing(made))) {
        ++out_of_order_;
      }
      latest_[thread] = &made.back();
      left = left.subspan(made.size());
      if (call % 256 == 0) {
        // With few cores a thread could otherwise finish before the next begins.
        std::this_thread::yield();
      }
    }
  }

  LiveGenerator generator_;
  std::span<Uuid> ids_;
  std::barrier<> start_{crowd_threads};
  std::array<std::atomic<const Uuid*>, crowd_threads> latest_{};
  std::atomic<std::size_t> out_of_order_{0};
};

class Threads : public testing::TestWithParam<LiveGenerator> {};
INSTANTIATE_TEST_SUITE_P(Each, Threads, testing::ValuesIn(live_generators),
                         testing::PrintToStringParamName());

#ifndef _WIN32
TEST_P(Threads, InEightProcessesMakeDistinctIdsInOrder) {
  constexpr std::size_t processes = 8;
  const SharedArray<Uuid> ids(quick_or_long(128'000, 100'000'000));
  warm_up();
  GetParam().one();
  std::array<pid_t, processes> children{};
  for (std::size_t i = 0; i < processes; ++i) {
    children[i] =
        start_child([&] { EXPECT_EQ(Crowd(GetParam(), ids.part(i, processes)).run(), 0); });
  }
  for (const pid_t child : children) {
    EXPECT_TRUE(succeeds(child));
  }
  EXPECT_EQ(count_duplicates(ids.all()), 0);
}
#endif

TEST_P(Threads, KeepTheirOrderWhileAnotherReseeds) {
  std::vector<Uuid> ids(quick_or_long(40'000, 1'000'000));
  const BusyThreads reseeding(1, [] {
    reseed();
    std::this_thread::sleep_for(std::chrono::milliseconds{3});
  });
  EXPECT_EQ(Crowd(GetParam(), ids).run(), 0);
  EXPECT_EQ(count_duplicates(ids), 0);
}

TEST(ShortLivedThreads, EndCleanlySideBySide) {
  std::vector<Uuid> ids(std::size_t{200} * 600);
  for (std::span<Uuid> left = ids; !left.empty();) {
    std::vector<std::jthread> threads;
    for (std::size_t i = 0; i < crowd_threads; ++i, left = left.subspan(600)) {
      threads.emplace_back([part = left.first(600)] { std::ranges::generate(part, uuid4); });
    }
  }
  EXPECT_EQ(count_duplicates(ids), 0);
}

#ifdef __GLIBC__
// A sanitizer's allocator hides its blocks from mallinfo2, but then reports any leak itself.
TEST(ShortLivedThreads, LeaveNoMemoryBehind) {
  const auto heap_after = [](std::size_t threads) {
    for (std::size_t i = 0; i < threads; ++i) {
      std::thread(warm_up).join();
    }
    return mallinfo2().uordblks;
  };
  const std::size_t before = heap_after(20);
  // One leaked pool would be 16 KiB.
  EXPECT_LT(heap_after(quick_or_long(1000, 50'000)), before + 16'384);
}
#endif

TEST(ShortLivedThreads, MakeIdsAfterTheirPoolIsReleased) {
  std::vector<Uuid> ids(20'000);
  // The destructors of keys run after those of thread_local variables.
  pthread_key_t key{};
  const auto at_thread_exit = [](void* value) {
    std::ranges::generate(*static_cast<std::vector<Uuid>*>(value), uuid4);
  };
  ASSERT_EQ(pthread_key_create(&key, at_thread_exit), 0);
  std::thread([&] {
    warm_up();
    pthread_setspecific(key, &ids);
  }).join();
  pthread_key_delete(key);
  EXPECT_EQ(count_duplicates(ids), 0);
}

}  // namespace
}  // namespace idmill::test
