#include "db/interrupt.hpp"

#include <semaphore.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <csignal>
#include <mutex>
#include <vector>

namespace idmill::db {
namespace {

constexpr std::array watched_signals{SIGINT, SIGTERM, SIGHUP};
constexpr std::chrono::milliseconds interrupt_tick{50};

std::atomic<bool> watching{false};
std::atomic<int> signal_received{0};
sem_t canceller_wakeup;
std::mutex cancellers_mutex;
std::vector<const std::function<void()>*> cancellers;
thread_local int uninterruptible_depth = 0;

void note_signal(int number) {
  if (signal_received.exchange(number) == SIGINT && number == SIGINT) {
    std::signal(SIGINT, SIG_DFL);
    std::raise(SIGINT);
  }
  sem_post(&canceller_wakeup);
}

void set_handlers(void (*handler)(int)) {
  for (const int number : watched_signals) {
    // Under nohup a hang-up stays ignored.
    if (std::signal(number, handler) == SIG_IGN && number == SIGHUP) {
      std::signal(number, SIG_IGN);
    }
  }
}

void cancel_after_signal() {
  while (sem_wait(&canceller_wakeup) != 0) {
  }
  // A request that overtakes its statement does nothing, so it is repeated.
  while (watching) {
    {
      const std::scoped_lock lock(cancellers_mutex);
      for (const auto* cancel : cancellers) {
        (*cancel)();
      }
    }
    std::this_thread::sleep_for(interrupt_tick);
  }
}

}  // namespace

InterruptWatch::InterruptWatch() {
  sem_init(&canceller_wakeup, 0, 0);
  watching = true;
  canceller_ = std::thread(cancel_after_signal);
  set_handlers(note_signal);
}

InterruptWatch::~InterruptWatch() {
  set_handlers(SIG_DFL);
  if (signal_received != 0) {
    std::raise(signal_received);
  }
  watching = false;
  sem_post(&canceller_wakeup);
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
