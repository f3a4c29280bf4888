#include "db/migrate/mysql/lock_watch.hpp"

#include <algorithm>
#include <exception>

#include "db/migrate/mysql/process_list.hpp"

namespace idmill::db::migrate::mysql {
namespace {

bool waits_for_lock(Connection& watcher, const std::string& session) {
  return std::ranges::any_of(process_list(watcher), [&](const Process& process) {
    return process.id == session && process.state.starts_with("Waiting for") &&
           process.state.ends_with("lock");
  });
}

}  // namespace

LockWatch::LockWatch(Connection& watcher, const std::string& session, Seconds limit)
    : thread_([this, &watcher, session, limit] { watch(watcher, session, limit); }) {}

LockWatch::~LockWatch() {
  {
    const std::lock_guard lock(mutex_);
    stopping_ = true;
  }
  ended_.notify_one();
  thread_.join();
}

bool LockWatch::rest(Seconds time) {
  std::unique_lock lock(mutex_);
  return !ended_.wait_for(lock, time, [this] { return stopping_; });
}

void LockWatch::watch(Connection& watcher, const std::string& session, Seconds limit) {
  using Clock = std::chrono::steady_clock;
  try {
    auto last_at_work = Clock::now();
    while (rest(std::clamp(limit / 5, Seconds(0.002), Seconds(0.05)))) {
      if (!waits_for_lock(watcher, session)) {
        last_at_work = Clock::now();
      } else if (Clock::now() - last_at_work >= limit) {
        watcher.execute("KILL QUERY " + session);
      }
    }
  } catch (const std::exception&) {
    return;  // The server's own limit still holds.
  }
}

}  // namespace idmill::db::migrate::mysql
