// Sharing OpenSSL with the program. Its set-up happens once, so each test starts a new process.

#include <gtest/gtest.h>
#include <openssl/crypto.h>
#include <openssl/err.h>
#include <openssl/evp.h>
#include <openssl/provider.h>

#include <cstdlib>
#include <latch>

#include "idmill/name_based.hpp"
#include "support/child.hpp"
#include "support/generation.hpp"
#include "support/live_generators.hpp"

namespace idmill::test {
namespace {

/// Runs `body` in this program started afresh, and then exits as a program does.
void in_new_program(void (*body)()) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  const auto run = [body] {
    alarm(hang_seconds);
    body();
    std::exit(testing::Test::HasFailure() ? 1 : 0);
  };
  EXPECT_EXIT(run(), testing::ExitedWithCode(0), "");
}

/// OpenSSL takes an allocator only until it has first allocated.
bool openssl_is_untouched() { return CRYPTO_set_mem_functions(nullptr, nullptr, nullptr) == 1; }

void set_openssl_up_as_a_program_would() {
  EVP_MD_free(EVP_MD_fetch(nullptr, "SHA2-256", nullptr));
}

void expect_random_ids() {
  std::vector<Uuid> ids(8000);
  fill_uuid4(std::span(ids).first(5000));
  std::ranges::generate(std::span(ids).last(3000), uuid4);
  EXPECT_EQ(count_duplicates(ids), 0);
}

Errc name_based_error() {
  return error_of([] { uuid5(namespaces::dns, "example.com"); });
}

TEST(Openssl, IsNotSetUpForTheFirstFewIds) {
  in_new_program([] {
    for (const LiveGenerator& generator : live_generators) {
      std::array<Uuid, 20> ids;
      std::ranges::generate(ids, generator.one);
    }
    EXPECT_TRUE(openssl_is_untouched());
    warm_up();
    EXPECT_FALSE(openssl_is_untouched());
  });
}

TEST(Openssl, ShutDownLeavesRandomIdsWorking) {
  in_new_program([] {
    warm_up();
    EXPECT_EQ(name_based_error(), Errc::ok);
    OPENSSL_cleanup();
    expect_random_ids();
    EXPECT_EQ(name_based_error(), Errc::crypto_failure);
  });
}

TEST(Openssl, WithoutAlgorithmsLeavesRandomIdsWorkingAndNoErrorQueued) {
  in_new_program([] {
    OSSL_PROVIDER* provider = OSSL_PROVIDER_load(nullptr, "null");
    ASSERT_NE(provider, nullptr);
    expect_random_ids();
    EXPECT_EQ(name_based_error(), Errc::crypto_failure);
    EXPECT_EQ(ERR_peek_error(), 0);
    OSSL_PROVIDER_unload(provider);
  });
}

TEST(Openssl, MayShutDownAtExitWhileThreadsMakeIds) {
  for (int round = 0; round < 5; ++round) {
    in_new_program([] {
      // The last exit handler to run, and so after OpenSSL's.
      std::atexit([] {
        expect_random_ids();
        if (testing::Test::HasFailure()) {
          std::abort();
        }
      });
      set_openssl_up_as_a_program_would();
      const BusyThreads threads(3, [] {
        std::array<Uuid, 5000> ids;
        fill_uuid4(ids);
      });
      std::exit(0);
    });
  }
}

TEST(Openssl, SetUpIsNeverCutInTwoByAFork) {
  for (int round = 0; round < 5; ++round) {
    in_new_program([] {
      std::latch begun(1);
      std::latch forks_done(1);
      std::thread first_user([&] {
        begun.count_down();
        warm_up();
        forks_done.wait();
      });
      begun.wait();
      std::array<pid_t, 10> children{};
      for (pid_t& child : children) {
        child = start_child([] {
          warm_up();
          EXPECT_EQ(name_based_error(), Errc::ok);
        });
      }
      EXPECT_TRUE(std::ranges::all_of(children, [](pid_t child) { return !!succeeds(child); }));
      forks_done.count_down();
      first_user.join();
    });
  }
}

TEST(Openssl, LocksHeldByTheProgramsThreadsDoNotHangAChild) {
  in_new_program([] {
    const BusyThreads threads(2, [] {
      OSSL_PROVIDER_unload(OSSL_PROVIDER_try_load(nullptr, "base", 1));
      set_openssl_up_as_a_program_would();
    });
    for (int i = 0; i < 30; ++i) {
      ASSERT_TRUE(succeeds(start_child(warm_up)));
    }
  });
}

}  // namespace
}  // namespace idmill::test
