#pragma once

// Ctrl-C as an exception, so that destructors and handlers can tidy the database.

#include <chrono>
#include <functional>
#include <stdexcept>
#include <thread>

namespace idmill::db {

/// Not a DatabaseError, so that no handler that retries or skips a statement swallows it.
class Interrupted : public std::runtime_error {
 public:
  Interrupted() : std::runtime_error("interrupted") {}
};

/// While one exists, SIGINT, SIGTERM and SIGHUP cancel the running statements, which throw
/// Interrupted, as does every later one. A second SIGINT ends the process at once. It is for a
/// program's `main`: without one, the library touches no signal.
class InterruptWatch {
 public:
  InterruptWatch();
  InterruptWatch(const InterruptWatch&) = delete;
  InterruptWatch& operator=(const InterruptWatch&) = delete;
  /// Ends the process by the signal that arrived, if one did.
  ~InterruptWatch();

 private:
  std::thread canceller_;
};

/// While one exists, this thread's statements run in spite of an interrupt. It is for tidying up.
class Uninterruptible {
 public:
  Uninterruptible() noexcept;
  Uninterruptible(const Uninterruptible&) = delete;
  Uninterruptible& operator=(const Uninterruptible&) = delete;
  ~Uninterruptible();
};

void throw_if_interrupted();

/// Sleeps, but throws Interrupted soon after a signal.
void pause_for(std::chrono::duration<double> time);

/// Marks a call that waits for a database. After an interrupt, another thread calls `cancel`
/// until this object is destroyed.
class Cancellable {
 public:
  explicit Cancellable(std::function<void()> cancel);
  Cancellable(const Cancellable&) = delete;
  Cancellable& operator=(const Cancellable&) = delete;
  ~Cancellable();

 private:
  std::function<void()> cancel_;
  bool listed_;
};

}  // namespace idmill::db
