#include "db/interrupt.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <condition_variable>
#include <csignal>
#include <mutex>
#include <vector>

namespace idmill::db {
namespace {

constexpr std::array watched_signals{SIGINT, SIGTERM, SIGHUP};
constexpr std::chrono::milliseconds interrupt_tick{50};

std::atomic<bool> watching{false};
std::atomic<int> signal_received{0};
std::condition_variable watch_ended;
std::mutex cancellers_mutex;
std::vector<const std::function<void()>*> cancellers;
thread_local int uninterruptible_depth = 0;

void note_signal(int number) {
  if (signal_received.exchange(number) == SIGINT && number == SIGINT) {
    std::signal(SIGINT, SIG_DFL);
    std::raise(SIGINT);
  }
}

void set_handlers(void (*handler)(int)) {
  for (const int number : watched_signals) {
    // Under nohup a hang-up stays ignored.
    if (std::signal(number, handler) == SIG_IGN && number == SIGHUP) {
      std::signal(number, SIG_IGN);
    }
  }
}

// It looks at every tick, because a signal handler can wake a thread in no portable way, and
// because a request that overtakes its statement does nothing.
void cancel_after_signal() {
  std::unique_lock lock(cancellers_mutex);
  while (!watch_ended.wait_for(lock, interrupt_tick, [] { return !watching; })) {
    if (signal_received != 0) {
      for (const auto* cancel : cancellers) {
        (*cancel)();
      }
    }
  }
}

}  // namespace

InterruptWatch::InterruptWatch() {
  watching = true;
  canceller_ = std::thread(cancel_after_signal);
  set_handlers(note_signal);
}

InterruptWatch::~InterruptWatch() {
  set_handlers(SIG_DFL);
  if (signal_received != 0) {
    std::raise(signal_received);
  }
  {
    const std::scoped_lock lock(cancellers_mutex);
    watching = false;
  }
  watch_ended.notify_one();
  canceller_.join();
}

Uninterruptible::Uninterruptible() noexcept { ++uninterruptible_depth; }
Uninterruptible::~Uninterruptible() { --uninterruptible_depth; }

void throw_if_interrupted() {
  if (signal_received != 0 && uninterruptible_depth == 0) {
    throw Interrupted();
  }
}

void pause_for(std::chrono::duration<double> time) {
  using Clock = std::chrono::steady_clock;
  const auto end = Clock::now() + std::chrono::duration_cast<Clock::duration>(time);
  for (throw_if_interrupted(); Clock::now() < end; throw_if_interrupted()) {
    std::this_thread::sleep_until(std::min(end, Clock::now() + interrupt_tick));
  }
}

Cancellable::Cancellable(std::function<void()> cancel)
    : cancel_(std::move(cancel)), listed_(watching && uninterruptible_depth == 0) {
  throw_if_interrupted();
  if (listed_) {
    const std::scoped_lock lock(cancellers_mutex);
    cancellers.push_back(&cancel_);
  }
}

// Waiting for the lock keeps a late request from hitting the connection's next statement.
Cancellable::~Cancellable() {
  if (listed_) {
    const std::scoped_lock lock(cancellers_mutex);
    std::erase(cancellers, &cancel_);
  }
}

}  // namespace idmill::db
