#include "platform/process.hpp"

#include <chrono>
#include <thread>

#include "idmill/generate.hpp"
#include "platform/platform.hpp"
#include "platform/system.hpp"
#include "platform/threads.hpp"

namespace idmill {
namespace detail {

constinit ForkWiped fork_wiped;

namespace {

// A child inherits this, so it never uses an epoch that its parent's state was made in.
constinit std::atomic<std::uint64_t> epochs_begun{0};
constinit std::atomic<bool> ancestor_had_threads{false};

constinit thread_local int own_barriers = 0;
constinit thread_local bool own_pause = false;
constinit thread_local bool forking_among_threads = false;

template <class Condition>
void wait_until(Condition done) noexcept {
  // Yielding alone would never let a thread of lower real-time priority finish.
  constexpr int yields = 100;
  for (int tries = 0; !done();) {
    if (tries < yields) {
      ++tries;
      std::this_thread::yield();
    } else {
      std::this_thread::sleep_for(std::chrono::microseconds{50});
    }
  }
}

void leave_barrier() noexcept {
  --fork_wiped.openssl_users;
  --own_barriers;
}

bool enter_barrier() noexcept {
  watch_forks();
  ++own_barriers;
  ++fork_wiped.openssl_users;
  // The forking thread itself may pass, since another fork handler may make an id.
  if (fork_wiped.openssl_pauses == 0 || own_pause) {
    return true;
  }
  leave_barrier();
  return false;
}

void pause_openssl() noexcept {
  own_pause = true;
  ++fork_wiped.openssl_pauses;
  // A signal handler may fork or exit while its own thread is within a barrier.
  wait_until([] { return fork_wiped.openssl_users <= own_barriers; });
}

void resume_openssl() noexcept {
  own_pause = false;
  --fork_wiped.openssl_pauses;
}

void before_fork() noexcept {
  pause_openssl();
  forking_among_threads = may_have_threads();
}

void in_forked_child() noexcept {
  fork_wiped.epoch = 0;
  fork_wiped.ulid_lock = false;
  fork_wiped.gregorian_lock = false;
  fork_wiped.openssl_users = own_barriers;
  fork_wiped.openssl_pauses = 0;
  own_pause = false;
  if (forking_among_threads) {
    ancestor_had_threads = true;
  }
}

bool install_fork_defences() noexcept {
  wipe_on_fork(&fork_wiped, sizeof fork_wiped);
  return add_fork_handlers(before_fork, resume_openssl, in_forked_child);
}

// At load, so that no fork meets the installation half done, and so that our handler runs in the
// child before any of the program's that makes an id.
[[gnu::constructor(101)]] void watch_forks_from_load() noexcept { watch_forks(); }

}  // namespace

bool watch_forks() noexcept {
  static const bool installed = install_fork_defences();
  return installed;
}

std::uint64_t entropy_epoch() noexcept {
  std::uint64_t epoch = fork_wiped.epoch;
  if (epoch == 0) [[unlikely]] {
    const std::uint64_t fresh = ++epochs_begun;
    if (fork_wiped.epoch.compare_exchange_strong(epoch, fresh)) {
      return fresh;
    }
  }
  return epoch;
}

void wait_for_lock(std::atomic<bool>& lock) noexcept {
  wait_until([&lock] { return !lock.load(std::memory_order_relaxed); });
}

ForkBarrier::ForkBarrier() noexcept { wait_until(enter_barrier); }

ForkBarrier::ForkBarrier(std::try_to_lock_t /*tag*/) noexcept : entered_(enter_barrier()) {}

ForkBarrier::~ForkBarrier() {
  if (entered_) {
    leave_barrier();
  }
}

void drain_fork_barriers() noexcept {
  pause_openssl();
  resume_openssl();
}

bool forked_among_threads() noexcept { return ancestor_had_threads; }

}  // namespace detail

void reseed() noexcept { detail::fork_wiped.epoch = 0; }

}  // namespace idmill
